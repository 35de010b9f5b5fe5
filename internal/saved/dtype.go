package saved

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
)

// dtypeOf describes a type without pointers as NumPy's format does: a scalar is '<f8', an array
// is ('<f8',(3,)), and a struct is a list of its fields' names and types. Padding has no name.
func dtypeOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Array:
		var dims string
		for ; t.Kind() == reflect.Array; t = t.Elem() {
			dims += fmt.Sprint(t.Len(), ",")
		}
		return fmt.Sprintf("(%s,(%s))", dtypeOf(t), dims)
	case reflect.Struct:
		var fields []string
		end := uintptr(0)
		padTo := func(offset uintptr) {
			if offset > end {
				fields = append(fields, fmt.Sprintf("('','|V%d')", offset-end))
			}
		}
		for f := range t.Fields() {
			if holdsData(f) {
				padTo(f.Offset)
				fields, end = append(fields, fmt.Sprintf("('%s',%s)", f.Name, dtypeOf(f.Type))), f.Offset+f.Type.Size()
			}
		}
		padTo(t.Size())
		return "[" + strings.Join(fields, ",") + "]"
	}
	return fmt.Sprintf("'<%c%d'", t.Kind().String()[0], t.Size()) // NumPy's letters are Go's initials
}

func holdsData(f reflect.StructField) bool { return f.Name != "_" && f.Type.Size() != 0 }

// fieldNames returns the names in a dtype, in order.
func fieldNames(dtype string) (names []string) {
	for _, rest := range strings.Split(dtype, "('")[1:] {
		if name, _, _ := strings.Cut(rest, "'"); name != "" && name[0] != '<' {
			names = append(names, name)
		}
	}
	return names
}

// compareFields says which field is the first to differ between two dtypes, unless either has no names.
func compareFields(a, b string) string {
	if a == b {
		return ""
	}
	namesA, namesB := fieldNames(a), fieldNames(b)
	for i := range min(len(namesA), len(namesB)) {
		if namesA[i] != namesB[i] {
			return fmt.Sprintf("has the field %.64q in place of %.64q, and so differs", namesA[i], namesB[i])
		}
	}
	if len(namesA) != 0 && len(namesB) != 0 {
		return "differs in shape"
	}
	return ""
}

// Checksum returns a checksum of elements of type t that leaves out their padding, which may hold anything.
func Checksum(data []byte, t reflect.Type) (sum uint32) {
	const piece = 64 << 10
	size, table := int(t.Size()), crc32.MakeTable(crc32.Castagnoli)
	var mask, masked []byte
	if strings.Contains(dtypeOf(t), "'|V") && len(data) != 0 {
		mask, masked = make([]byte, size), make([]byte, max(piece, size))
		markData(mask, t)
	}
	for part := range slices.Chunk(data, max(piece/size, 1)*size) {
		if mask != nil {
			for at := 0; at < len(part); at += size {
				for i, bits := range mask {
					masked[at+i] = part[at+i] & bits
				}
			}
			part = masked[:len(part)]
		}
		sum = crc32.Update(sum, table, part)
	}
	return sum
}

// markData sets the bytes of a value of type t that are not padding.
func markData(mask []byte, t reflect.Type) {
	switch t.Kind() {
	case reflect.Array:
		for i := range t.Len() {
			markData(mask[i*int(t.Elem().Size()):], t.Elem())
		}
	case reflect.Struct:
		for f := range t.Fields() {
			if holdsData(f) {
				markData(mask[f.Offset:], f.Type)
			}
		}
	default:
		for i := range t.Size() {
			mask[i] = 0xff
		}
	}
}
