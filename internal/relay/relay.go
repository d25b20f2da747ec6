// Package relay is an MCP server for the tools of live pages.
//
// Pages connect to a loopback WebSocket, where each is an MCP server and the relay is its client. One relay holds
// the port (hub.go); others of the same user reach the pages through it (peer.go) and take the port when it exits
// (port.go). Each relay names the tools for its own agent (names.go).
package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hugo-webmcp/hugo-webmcp/internal/diag"
	"github.com/hugo-webmcp/hugo-webmcp/internal/mcpserver"
	"github.com/hugo-webmcp/hugo-webmcp/internal/pairing"
)

// DefaultTimeout is how long a page may take over a call.
const DefaultTimeout = time.Minute

var (
	badOrigin = diag.Define("relay-origin", diag.Error,
		"A value of `--allow-origin` is not an http or https address. Wildcards and `null` are never allowed.",
		"Give each site's address in full, such as --allow-origin https://example.org.")
	badState = diag.Define("relay-state", diag.Error,
		"The relay cannot read or write the folder that holds its pairing key.",
		"Mend the cause, or name another folder with --state-dir.")
)

// Options configure a relay.
type Options struct {
	Version string
	// Port is on 127.0.0.1. Zero picks a free one.
	Port int
	// Allow holds the addresses of the sites whose pages may pair. A path only says where the pairing link leads.
	Allow []string
	// StateDir holds the pairing key.
	StateDir string
	Timeout  time.Duration
	Log      io.Writer
	// Opened is a page that needs no pairing. With no Allow beside it, the relay takes no port.
	Opened Source
	// Site has tools that need no page.
	Site Site
}

func (o Options) listens() bool { return o.Opened == nil || len(o.Allow) > 0 }

// Site is a set of local tools that a redeploy may change.
type Site interface {
	// Attach adds the site's resources to server, and passes its tools to set, now and on each change.
	Attach(server *mcpserver.Server, set func([]mcpserver.Tool))
}

// Relay merges the tools of pages with its own.
type Relay struct {
	options Options
	origins []string
	keeper  *pairing.Keeper
	log     *log.Logger
	server  *mcpserver.Server
	running sync.WaitGroup
	// ready is closed once the first pages are known, or it is clear that none can connect.
	ready     chan struct{}
	markReady func()

	mu             sync.Mutex
	port           int
	problem        string
	local          []mcpserver.Tool
	paired, opened pageGroup
	names          *nameTable
	listed         []pageStatus
	handoverEnds   time.Time
	// changed is closed and replaced on each update.
	changed chan struct{}
}

type pageGroup struct {
	source Source
	pages  []Page
}

// New checks the options and reads the pairing key.
func New(options Options) (*Relay, error) {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	r := &Relay{
		options: options,
		log:     log.New(options.Log, "relay: ", 0),
		names:   newNameTable(),
		ready:   make(chan struct{}),
		changed: make(chan struct{}),
	}
	r.markReady = sync.OnceFunc(func() { close(r.ready) })
	for _, address := range options.Allow {
		origin, err := mcpserver.Origin(address)
		if err != nil {
			return nil, badOrigin.At("", "%v", err)
		}
		r.origins = append(r.origins, origin)
	}
	if options.listens() {
		var err error
		if r.keeper, err = pairing.Open(options.StateDir); err != nil {
			return nil, badState.At(options.StateDir, "%v", err)
		}
	} else {
		r.markReady()
	}
	r.server = mcpserver.New(mcpserver.Options{
		Name:    "hugo-webmcp-relay",
		Version: options.Version,
		Instructions: "Serves the tools of web pages that the user has open. The tools change as pages open, navigate " +
			"and close. Call " + statusToolName + " to see the pages, or to get the link that connects one.",
		Missing: r.callMissing,
	})
	r.server.BeforeList(r.awaitReady)
	r.update(func() {})
	if options.Site != nil {
		options.Site.Attach(r.server, func(tools []mcpserver.Tool) { r.update(func() { r.local = tools }) })
	}
	return r, nil
}

// Serve answers one agent until it hangs up or ctx ends. The port is free when it returns.
func (r *Relay) Serve(ctx context.Context, agent mcp.Transport) error {
	ctx, stop := context.WithCancel(ctx)
	defer r.running.Wait()
	defer stop()
	if opened := r.options.Opened; opened != nil {
		// The agent's first list must have these tools: some clients never ask again.
		first, err := opened.Wait(ctx, 0)
		if err != nil {
			return err
		}
		r.update(func() { r.opened = pageGroup{opened, first.Pages} })
		r.running.Go(func() {
			if err := r.follow(ctx, opened, &r.opened); ctx.Err() == nil {
				r.log.Printf("the opened page is gone: %v", err)
			}
		})
	}
	if r.options.listens() {
		r.running.Go(func() { r.share(ctx) })
		r.running.Go(func() { r.logLinks(ctx) })
	}
	return r.server.Serve(ctx, agent)
}

// awaitReady waits for the port, though not long for a program there that says nothing.
func (r *Relay) awaitReady(ctx context.Context) {
	select {
	case <-r.ready:
	case <-time.After(handoverGrace):
	case <-ctx.Done():
	}
}

// update makes a change and lists the tools anew.
func (r *Relay) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	tools := append([]mcpserver.Tool{r.statusTool()}, r.local...)
	var reserved []string
	for _, tool := range tools {
		reserved = append(reserved, tool.Definition.Name)
	}
	groups := []pageGroup{r.opened, r.paired}
	var keys []toolKey
	for _, p := range slices.Concat(r.opened.pages, r.paired.pages) {
		for _, tool := range usableTools(p.Tools) {
			keys = append(keys, toolKey{p.Origin, p.Tab, tool.Name})
		}
	}
	names := r.names.assign(keys, reserved)
	several := len(r.opened.pages)+len(r.paired.pages) > 1 || len(r.local) > 0
	r.listed = []pageStatus{}
	for _, group := range groups {
		for _, p := range group.pages {
			usable := usableTools(p.Tools)
			for i, tool := range usable {
				tools = append(tools, r.pageTool(group.source, p, tool, names[i], several))
			}
			r.listed = append(r.listed, pageStatus{
				URL: p.URL, Title: p.Title, Tools: append([]string{}, names[:len(usable)]...), LeftOut: len(p.Tools) - len(usable),
			})
			names = names[len(usable):]
		}
	}
	r.server.SetTools(tools)
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *Relay) pageTool(from Source, p Page, tool *mcp.Tool, name string, namePage bool) mcpserver.Tool {
	definition := &mcp.Tool{
		Name: name, Title: tool.Title, Description: tool.Description,
		InputSchema: listedSchema(tool.InputSchema), Annotations: tool.Annotations,
	}
	if namePage {
		definition.Description = strings.TrimSpace(tool.Description + " (In the tab at " + p.URL + ")")
	}
	call := func(ctx context.Context, arguments json.RawMessage) *mcp.CallToolResult {
		if len(arguments) > maxBytes {
			return mcpserver.Failure("too_large", fmt.Sprintf("The arguments hold %d bytes; the limit is %d.", len(arguments), maxBytes))
		}
		ctx, cancel := context.WithTimeout(ctx, r.options.Timeout)
		defer cancel()
		result := from.Call(ctx, p.ID, tool.Name, arguments)
		if result.IsError && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return mcpserver.Failure("timeout", fmt.Sprintf("The page did not answer within %v and was told to stop. "+
				"The call may have taken effect, and was not sent again.", r.options.Timeout))
		}
		return result
	}
	return mcpserver.Tool{Definition: definition, Call: call}
}

// callMissing answers for a tool that a page once had. While pages are moving over from a relay that exited, it waits.
func (r *Relay) callMissing(ctx context.Context, name string, arguments json.RawMessage) *mcp.CallToolResult {
	r.awaitReady(ctx)
	for {
		r.mu.Lock()
		_, known := r.names.owners[name]
		changed, remaining := r.changed, time.Until(r.handoverEnds)
		tool, listed := r.server.Lookup(name)
		r.mu.Unlock()
		switch {
		case listed:
			return tool.Call(ctx, arguments)
		case !known:
			return nil
		case remaining <= 0 || ctx.Err() != nil:
			return PageAbsent()
		}
		select {
		case <-changed:
		case <-time.After(remaining):
		case <-ctx.Done():
		}
	}
}
