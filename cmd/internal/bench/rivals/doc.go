// Package rivals holds, as tests, three ways from a planted bug to a shrunk case:
// fuzz.Search, rapid and Go's fuzzer. The benchmark runs each as a process, with
// BENCH_BUG and BENCH_SEED set, and reads the case's size from the file "messages".
package rivals
