// Package inside lets this module's folders hand each other things that are no
// promise to users. A public package returns such a thing sealed, and only code
// that may import this package can open it.
//
//	judge := inside.Open(invariants.NewChecker(client))
package inside

// Sealed holds a value that code outside this module cannot reach.
type Sealed[T any] struct{ value T }

// Seal wraps a value for another folder of this module.
func Seal[T any](value T) Sealed[T] { return Sealed[T]{value} }

// Open returns what was sealed. It is no method, since anyone could call one.
func Open[T any](s Sealed[T]) T { return s.value }
