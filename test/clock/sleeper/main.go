// Waits in each way that a controller does, and prints how long each wait took on both of Go's clocks.
package main

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"time"
)

const wait = time.Second

type reading struct {
	Monotonic float64 `json:"monotonic"`
	Wall      float64 `json:"wall"`
}

func measure(waitOnce func()) reading {
	start := time.Now()
	waitOnce()
	end := time.Now()
	return reading{end.Sub(start).Seconds(), end.Round(0).Sub(start.Round(0)).Seconds()}
}

func main() {
	readings := map[string]reading{}
	readings["sleep"] = measure(func() { time.Sleep(wait) })
	readings["context"] = measure(func() {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		<-ctx.Done()
	})
	readings["deadline"] = measure(func() {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			panic(err)
		}
		listener.SetDeadline(time.Now().Add(wait))
		listener.Accept()
	})
	json.NewEncoder(os.Stdout).Encode(readings)
}
