package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/shmrun/shmrun/libmpi/internal/table"
)

// goFile returns the writer of a Go file with the given body.
func goFile(body func(*bytes.Buffer)) func(io.Writer) error {
	return func(w io.Writer) error {
		source := bytes.NewBufferString("// Code generated from libmpi/internal/table. DO NOT EDIT.\n\n")
		body(source)
		formatted, err := format.Source(source.Bytes())
		if err == nil {
			_, err = w.Write(formatted)
		}
		return err
	}
}

// constants writes package abi's. A handle is negative where it is as a C int.
func constants(out *bytes.Buffer) {
	var datatypes, ops, errors strings.Builder
	out.WriteString("package abi\n\nconst (\n")
	for _, c := range table.Constants() {
		value, err := strconv.ParseInt(c.Value, 0, 64)
		if err != nil {
			continue
		}
		name := goName(c.Name)
		if int64(int32(value)) != value {
			c.Value += " - 1<<32"
		}
		fmt.Fprintf(out, "%s = %s\n", name, c.Value)
		switch {
		case c.Section == "error":
			fmt.Fprintf(&errors, "%s: %q,\n", name, c.Note)
		case c.Section == "MPI_Op":
			fmt.Fprintf(&ops, "%s: %q,\n", name, c.Name)
		case c.Note != "":
			fmt.Fprintf(&datatypes, "{%s, %q, Family%s},\n", name, c.Name, goName(c.Note))
		}
	}
	fmt.Fprintf(out, ")\n\n// Datatypes lists the predefined datatypes.\nvar Datatypes = [...]Datatype{\n%s}\n", &datatypes)
	fmt.Fprintf(out, "\n// Ops names the predefined operations.\nvar Ops = map[int]string{\n%s}\n", &ops)
	fmt.Fprintf(out, "\n// Errors describes the error classes.\nvar Errors = [...]string{\n%s}\n", &errors)
}

// goName turns MPI_ERR_ARG into ErrArg.
func goName(name string) (camel string) {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "MPI"), "_")
	if rest, pair := strings.CutPrefix(name, "2"); pair {
		name = "TWO_" + rest
	}
	for word := range strings.SplitSeq(name, "_") {
		camel += strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
	}
	return camel
}

// dispatch writes package face's two tables of the calls.
func dispatch(out *bytes.Buffer) {
	const module = "github.com/shmrun/shmrun/internal/"
	fmt.Fprintf(out, "//go:build linux\n\npackage face\n\nimport (\n%q\n%q\n)\n\nvar entries = [...]entry{\n", module+"base/progress", module+"core")
	calls := table.Calls()
	for _, c := range calls {
		fmt.Fprintf(out, "{%q, %s, %v},\n", c.Name, subject(c), c.Form != table.NotCollective)
	}
	fmt.Fprintf(out, "}\n\nvar servers = [len(entries)]func(a *arguments){\n")
	for number, c := range calls {
		if c.Function != "" {
			fmt.Fprintf(out, "%d: func(a *arguments) { %s },\n", number, serve(c))
		}
	}
	out.WriteString("}\n")
}

// subject returns which argument has the error handler, and what kind of handle that is.
func subject(c table.Call) string {
	switch {
	case c.Name == "MPI_File_open", c.Name == "MPI_File_delete", strings.HasPrefix(c.Name, "MPI_Register_datarep"):
		return `0, "no file"`
	case len(c.Params) != 0 && c.Params[0].Kind == "{MPI_File}":
		return `0, "file"`
	}
	for i, p := range c.Params {
		if p.Kind == "message" || slices.Contains([]string{"comm", "session", "win", "file", "errhandler"}, p.Kind) && (p.Shape == "" || i == 0) {
			if p.Kind != "errhandler" || i != 0 {
				return fmt.Sprintf("%d, %q", i, p.Shape+p.Kind)
			}
		}
	}
	return `0, ""`
}

// serve returns the statements that convert a call's arguments and pass them on.
func serve(c table.Call) string {
	function, leading := c.Function, ""
	if at := strings.LastIndex(function, "("); at > 0 {
		function, leading = function[:at], strings.TrimSuffix(function[at+1:], ")")
	}
	var args []string
	for arg := range strings.SplitSeq(leading, ", ") {
		if arg != "" {
			args = append(args, cmp.Or(map[string]string{"name": strconv.Quote(c.Name), "large": strconv.FormatBool(c.Large)}[arg], arg))
		}
	}
	for i := 0; i < len(c.Params); {
		arg, used := convert(c.Params[i:], i)
		args, i = append(args, arg), i+used
	}
	if c.Form == table.NotCollective {
		return function + "(" + strings.Join(args, ", ") + ")"
	}
	// The communicator is the last argument of the blocking form.
	comm := len(args) - int(c.Form)
	method := [...]string{table.Blocking: "run", table.Nonblocking: "start", table.Persistent: "persist"}[c.Form]
	passed := []string{strconv.Quote(c.Name), "&x"}
	if i := slices.IndexFunc(c.Params, func(p table.Param) bool { return p.Kind == "op" }); c.Form != table.Blocking && i >= 0 {
		passed = append(passed, fmt.Sprintf("ops.get(a[%d])", i))
	} else if c.Form != table.Blocking {
		passed = append(passed, "nil")
	}
	return fmt.Sprintf("c := %s; x := %s(%s); c.%s(%s)", args[comm], function, strings.Join(slices.Concat(args[:comm], []string{"c"}), ", "),
		method, strings.Join(slices.Concat(passed, args[comm+1:]), ", "))
}

// convert returns the expression for the first of some parameters, which is argument i, and
// how many of them it covers.
func convert(params []table.Param, i int) (expr string, used int) {
	p := params[0]
	is := func(at int, shape string, kinds ...string) bool {
		return at < len(params) && params[at].Shape == shape && slices.Contains(kinds, params[at].Kind)
	}
	array := func(at int) string {
		return fmt.Sprintf("array{address(a[%d]), %v, %q}", i+at, params[at].Wide(), params[at].Name)
	}
	buffer, varying := is(0, "", "in", "out"), is(1, "[]", "count", "long") && is(2, "[]", "disp", "aint")
	switch {
	case buffer && is(1, "", "count", "long") && is(2, "", "type"):
		return fmt.Sprintf("data{address(a[%d]), a[%d], a[%d], %q}", i, i+1, i+2, p.Name), 3
	case buffer && varying && is(3, "", "type"):
		return fmt.Sprintf("blocks{data: data{address(a[%d]), 0, a[%d], %q}, counts: %s, displacements: %s}", i, i+3, p.Name, array(1), array(2)), 4
	case buffer && varying:
		return fmt.Sprintf("blocks{data{address(a[%d]), 0, 0, %q}, %s, %s, %s}", i, p.Name, array(1), array(2), array(3)), 4
	case p.Kind == "status":
		function := map[string]string{"*": "statusFor", "&": "statusFrom", "*[]": "statusesFor"}[p.Shape]
		return fmt.Sprintf("%s(a[%d])", function, i), 1
	case strings.HasSuffix(p.Shape, "[]"):
		return array(0), 1
	case p.Shape != "":
		return fmt.Sprintf("refTo(a[%d], %v, %q)", i, p.Wide(), p.Name), 1
	}
	switch p.Kind {
	case "int", "aint", "long", "offset", "count", "size", "disp":
		return fmt.Sprintf("a[%d]", i), 1
	case "string":
		return fmt.Sprintf("stringAt(a[%d], %q)", i, p.Name), 1
	case "text":
		return fmt.Sprintf("text(a[%d])", i), 1
	case "comm", "hints":
		return fmt.Sprintf("%sOf(a[%d])", p.Kind, i), 1
	case "type", "group", "op", "info", "errhandler", "request", "session", "win", "file":
		return fmt.Sprintf("%ss.get(a[%d])", p.Kind, i), 1
	}
	return fmt.Sprintf("address(a[%d])", i), 1
}
