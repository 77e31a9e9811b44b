package jobs

import (
	"errors"
	"slices"
)

// loadValues is how many values of AheadEach make a load.
const loadValues = 256

// Loads go round between the two goroutines of Ahead. They can serve again in a later call.
type Loads[L any] [4]L

var errCalledOff = errors.New("called off")

// Ahead runs produce in another goroutine, and calls consume in this one with each load that it has
// filled, in order. It returns the first error of the two, once both have stopped, and passes on a panic.
//
// produce begins with one load, and trades it for the next with pass, whose error it must return.
// The load that it has at the end is consumed last. consume must leave a load empty.
func Ahead[L any](loads *Loads[L], produce func(first *L, pass func() (*L, error)) error, consume func(*L) error) error {
	full, empty, stop := make(chan *L, len(loads)+1), make(chan *L, len(loads)), make(chan struct{})
	for i := range loads {
		empty <- &loads[i]
	}
	var produceErr error
	var panicked any
	go func() {
		defer close(full)
		defer func() { panicked = recover() }()
		load := <-empty
		produceErr = produce(load, func() (*L, error) {
			full <- load
			select {
			case load = <-empty:
				return load, nil
			case <-stop:
				load = new(L)
				return load, errCalledOff
			}
		})
		full <- load
	}()
	defer func() {
		close(stop)
		for open := true; open; {
			_, open = <-full
		}
		if panicked != nil {
			panic(panicked)
		}
	}()
	for load := range full {
		if err := consume(load); err != nil {
			return err
		}
		empty <- load
	}
	return produceErr
}

// AheadEach is Ahead for single values. produce must return the error that yield gives it.
func AheadEach[T any](produce func(yield func(T) error) error, consume func(*T) error) error {
	return Ahead(new(Loads[[]T]), func(values *[]T, pass func() (*[]T, error)) error {
		return produce(func(value T) (err error) {
			if *values = append(slices.Grow(*values, loadValues-len(*values)), value); len(*values) == loadValues {
				values, err = pass()
			}
			return err
		})
	}, func(values *[]T) error {
		for i := range *values {
			if err := consume(&(*values)[i]); err != nil {
				return err
			}
		}
		*values = (*values)[:0]
		return nil
	})
}
