package table

import (
	"cmp"
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

//go:embed calls/*.txt
var chapters embed.FS

// callRows yields the rows of every chapter.
func callRows(yield func(string) bool) {
	names, _ := fs.Glob(chapters, "calls/*.txt") // the pattern is sound
	for _, name := range names {
		text, _ := chapters.ReadFile(name) // it is embedded
		for row := range rows(string(text)) {
			if !yield(row) {
				return
			}
		}
	}
}

// A Call is one function of the library, less its PMPI_ twin.
type Call struct {
	Name   string
	Params []Param
	Result string // its C type
	Form   Form
	Large  bool // it is a large-count form

	// One of these says what serves the call, unless it is not supported.
	Function string // of package face, with any leading arguments in parentheses
	Return   string // a C expression
	// Unless is a C expression that, if true, has done Function's work.
	Unless string
}

// A Form says which form of a collective a call is.
type Form int

// The forms.
const (
	NotCollective Form = iota
	Blocking
	Nonblocking
	Persistent
)

var callRow = regexp.MustCompile(`^(\w+)\((.*?)\)(?: ([\w*]+))?(?: = (?:return (.*)|(collective )?(.*?)(?: unless (.*))?))?$`)

// Calls returns the rows in calls/, and all the forms that they imply.
func Calls() (all []Call) {
	for row := range callRows {
		m := callRow.FindStringSubmatch(row)
		if m == nil {
			panic("malformed call: " + row)
		}
		c := Call{Name: fullName(m[1]), Result: cmp.Or(m[3], "int"), Return: m[4], Function: m[6], Unless: m[7]}
		for param := range strings.SplitSeq(m[2], ", ") {
			if name, kind, _ := strings.Cut(param, " "); name != "" {
				c.Params = append(c.Params, newParam(name, kind))
			}
		}
		forms := []Call{c}
		if m[5] != "" {
			forms = c.collectiveForms()
		}
		for _, c := range forms {
			if all = append(all, c); slices.ContainsFunc(c.Params, Param.widens) {
				all = append(all, c.large())
			}
		}
	}
	return all
}

func (c Call) collectiveForms() []Call {
	as := func(form Form, name string, more ...Param) Call {
		c := c
		c.Form, c.Name, c.Params = form, name, slices.Concat(c.Params, more)
		return c
	}
	request := newParam("request", "*request")
	return []Call{
		as(Blocking, c.Name),
		as(Nonblocking, "MPI_I"+strings.ToLower(strings.TrimPrefix(c.Name, "MPI_")), request),
		as(Persistent, c.Name+"_init", newParam("info", "hints"), request),
	}
}

func (c Call) large() Call {
	c.Name, c.Large, c.Params = c.Name+"_c", true, slices.Clone(c.Params)
	for i, p := range c.Params {
		c.Params[i].Kind = cmp.Or(widened[p.Kind], p.Kind)
	}
	return c
}

// Twinned reports whether the call has a PMPI_ twin, as all but MPICH's private ones and shmrun's own do.
func (c Call) Twinned() bool {
	return strings.HasPrefix(c.Name, "MPI_") || strings.HasPrefix(c.Name, "MPIX_")
}

// Declared reports whether mpi.h declares the call.
func (c Call) Declared() bool { return c.Twinned() || c.Name == "MPIR_Dup_fn" }

// Prototype returns the call's declaration in C, with a prefix to its name.
func (c Call) Prototype(prefix string) string {
	var params []string
	for _, p := range c.Params {
		params = append(params, p.declaration())
	}
	return c.Result + " " + prefix + c.Name + "(" + cmp.Or(strings.Join(params, ", "), "void") + ")"
}

// A Param is a parameter of a call. calls/README explains its kinds and shapes.
type Param struct {
	Name  string
	Shape string // "", "*", "&", "[]" or "*[]"
	Kind  string
}

var (
	widened = map[string]string{"count": "long", "size": "long", "disp": "aint"}
	cTypes  = map[string]string{
		"int": "int", "aint": "MPI_Aint", "long": "MPI_Count", "offset": "MPI_Offset",
		"count": "int", "size": "MPI_Aint", "disp": "int",
		"in": "const void *", "out": "void *", "string": "const char *", "text": "char *", "pointer": "void",
		"type": "MPI_Datatype", "hints": "MPI_Info", "stream": "MPIX_Stream",
	}
)

func newParam(name, kind string) Param {
	bare := strings.TrimLeft(kind, "*&[]")
	return Param{Name: name, Shape: strings.TrimSuffix(kind, bare), Kind: bare}
}

func (p Param) widens() bool { return widened[p.Kind] != "" }

// Wide reports whether a value of the parameter's kind takes eight bytes, and not four.
func (p Param) Wide() bool {
	return slices.Contains([]string{"aint", "long", "offset", "size", "pointer", "file"}, p.Kind)
}

// Variadic reports whether the parameter is C's ellipsis.
func (p Param) Variadic() bool { return p.Kind == "" }

func (p Param) declaration() string {
	switch {
	case p.Variadic():
		return p.Name
	case p.Kind[0] == '{':
		typ, _, _ := strings.Cut(strings.Trim(p.Kind, "{}"), "[")
		return typ + " " + p.Name + p.Kind[1+len(typ):len(p.Kind)-1]
	case strings.HasPrefix(p.Kind, "MPI"):
		return p.Kind + " *" + p.Name
	}
	typ := cmp.Or(cTypes[p.Kind], "MPI_"+strings.ToUpper(p.Kind[:1])+p.Kind[1:]) + " "
	switch {
	case p.Shape == "*", p.Kind == "status" && p.Shape == "*[]": // as an array, MPI_STATUSES_IGNORE would draw a warning
		return typ + "*" + p.Name
	case p.Shape == "&":
		return "const " + typ + "*" + p.Name
	case p.Shape == "[]":
		return "const " + typ + p.Name + "[]"
	case p.Shape == "*[]":
		return typ + p.Name + "[]"
	}
	return strings.Replace(typ, "* ", "*", 1) + p.Name
}
