// What makes a Go program's monotonic clock and its sleeps run faster. The wall clock stays real, for certificates.
import { clockRateVariable } from '../../targets/clock-rate.js';

export interface RuntimeEdit {
  /** Under the toolchain's `src`. */
  file: string;
  /** Must match exactly once. */
  find: RegExp;
  replace: string;
}

// No replacement adds a line, so stack traces keep their line numbers.
export const runtimeEdits: RuntimeEdit[] = [
  {
    file: 'runtime/time_nofake.go',
    find: /(^func nanotime\(\) int64 \{\s+return )(nanotime1\(\))/gm,
    replace: '$1nlcFaster($2)',
  },
  // `time.Now` takes its monotonic reading past `nanotime`, in some versions from assembly.
  { file: 'time/time.go', find: /\bmono -= (startNano)$/gm, replace: 'mono = runtimeNano() - $1' },
  {
    file: 'runtime/netpoll_epoll.go',
    find: /^func netpoll\((\w+) int64\).*\{$/gm,
    replace: '$& $1 = nlcShorter($1)',
  },
  {
    file: 'runtime/os_linux.go',
    find: /^func futexsleep\(.*, (\w+) int64\) \{$/gm,
    replace: '$& $1 = nlcShorter($1)',
  },
];

export const addedFile = {
  file: 'runtime/nlc_clock.go',
  text: `package runtime

var nlcRate, nlcStart int64 = 1, 0

func init() {
	// Only Linux's sleeps are shortened. Elsewhere the variable's name is left out of the program, so nlc refuses it.
	if GOOS != "linux" {
		return
	}
	var rate int64
	for _, digit := range gogetenv("${clockRateVariable}") {
		if digit < '0' || digit > '9' || rate > 1000 {
			return
		}
		rate = rate*10 + int64(digit-'0')
	}
	if rate > 1 {
		nlcStart = nanotime1()
		publicationBarrier()
		nlcRate = rate
	}
}

//go:nosplit
func nlcFaster(now int64) int64 {
	return nlcStart + (now-nlcStart)*nlcRate
}

// Zero means no wait, and less than zero no limit, so a wait is rounded up.
//
//go:nosplit
func nlcShorter(wait int64) int64 {
	if wait <= 0 {
		return wait
	}
	return (wait-1)/nlcRate + 1
}
`,
};
