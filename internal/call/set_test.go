package call

import (
	"context"
	"reflect"
	"testing"
)

// filled returns a T with no zero field, so that a field which Set forgets shows.
func filled[T any]() *T {
	v := reflect.New(reflect.TypeFor[T]()).Elem()
	for _, f := range v.Fields() {
		switch t := f.Type(); t.Kind() {
		case reflect.String:
			f.SetString("x")
		case reflect.Bool:
			f.SetBool(true)
		case reflect.Pointer:
			f.Set(reflect.New(t.Elem()))
		case reflect.Slice:
			f.Set(reflect.MakeSlice(t, 1, 1))
		case reflect.Func:
			f.Set(reflect.MakeFunc(t, nil))
		case reflect.Interface:
			f.Set(reflect.ValueOf(context.WithoutCancel(context.Background())))
		default:
			f.Set(reflect.ValueOf(1).Convert(t))
		}
	}
	return v.Addr().Interface().(*T)
}

func TestSetCopiesEveryField(t *testing.T) {
	var (
		m Message
		c Collective
	)
	m.Set(filled[Message]())
	c.Set(filled[Collective]())
	for _, v := range []reflect.Value{reflect.ValueOf(m), reflect.ValueOf(c)} {
		for field, value := range v.Fields() {
			if value.IsZero() {
				t.Errorf("%v.Set leaves out %s", v.Type(), field.Name)
			}
		}
	}
}
