package overlay
import ("os"; "strconv")
func K(n string, d int) int { if v, err := strconv.Atoi(os.Getenv(n)); err == nil { return v }; return d }
var A, B, C, D = K("A", 0), K("B", 0), K("C", 0), K("D", 0)
