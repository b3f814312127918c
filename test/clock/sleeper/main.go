// Waits in each way that a controller does, and prints how long each wait took on both of Go's clocks.
package main

import (
	"context"
	"os"
	"time"
)

func measure(name string, wait func()) {
	start := time.Now()
	wait()
	end := time.Now()
	println(name, end.Sub(start).Microseconds(), end.Round(0).Sub(start.Round(0)).Microseconds())
}

func main() {
	wait, _ := time.ParseDuration(os.Args[1])
	measure("sleep", func() { time.Sleep(wait) })
	measure("context", func() {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		<-ctx.Done()
	})
	measure("deadline", func() {
		reader, writer, _ := os.Pipe()
		defer writer.Close()
		reader.SetReadDeadline(time.Now().Add(wait))
		reader.Read(make([]byte, 1))
	})
}
