package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
)

// progressBar redraws one line of a terminal. Work that ends before the first redraw shows nothing.
type progressBar struct {
	w     io.Writer
	mu    sync.Mutex
	step  string
	drawn time.Time
	width int
}

const redrawEvery = 100 * time.Millisecond

func newProgressBar() *progressBar {
	bar := &progressBar{w: io.Discard, drawn: time.Now()}
	if isatty.IsTerminal(os.Stderr.Fd()) {
		bar.w = os.Stderr
	}
	return bar
}

// show takes a total of 0 for a step of unknown length.
func (b *progressBar) show(step string, done, total int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.drawn) < redrawEvery && (step == b.step || b.width == 0) {
		return
	}
	const cells = 30
	line := step + "..."
	if total > 0 {
		line = fmt.Sprintf("%-8s [%-*s] %d/%d", step, cells, strings.Repeat("=", cells*done/total), done, total)
	}
	b.step, b.drawn, b.width = step, time.Now(), max(b.width, len(line))
	fmt.Fprintf(b.w, "\r%-*s", b.width, line)
}

func (b *progressBar) clear() {
	if b.width > 0 {
		fmt.Fprintf(b.w, "\r%*s\r", b.width, "")
	}
}
