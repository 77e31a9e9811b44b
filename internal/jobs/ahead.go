package jobs

import "errors"

const (
	// loads is how many go round between the two goroutines.
	loads = 4
	// loadValues is how many values of AheadEach make a load.
	loadValues = 256
)

var errCalledOff = errors.New("called off")

// Ahead runs produce in another goroutine, and calls consume in this one with each load that it has
// filled, in order. It returns the first error of the two, once both have stopped, and passes on a panic.
//
// produce hands over its load with pass, and finds it replaced with one that has been consumed, whose
// buffers it can use again. It must return the error that pass gives it. What it leaves in its load is consumed last.
func Ahead[L any](produce func(load *L, pass func() error) error, consume func(*L) error) error {
	full, empty, stop := make(chan L, loads+1), make(chan L, loads), make(chan struct{})
	for range loads - 1 {
		empty <- *new(L)
	}
	var produceErr error
	var panicked any
	go func() {
		defer close(full)
		defer func() { panicked = recover() }()
		var load L
		produceErr = produce(&load, func() error {
			full <- load
			select {
			case load = <-empty:
				return nil
			case <-stop:
				load = *new(L)
				return errCalledOff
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
		if err := consume(&load); err != nil {
			return err
		}
		empty <- load
	}
	return produceErr
}

// AheadEach is Ahead for single values. produce must return the error that yield gives it.
func AheadEach[T any](produce func(yield func(T) error) error, consume func(*T) error) error {
	return Ahead(func(values *[]T, pass func() error) error {
		return produce(func(value T) error {
			if *values = append(*values, value); len(*values) < loadValues {
				return nil
			}
			return pass()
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
