package mcpserver

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// quiet holds back two things that the SDK sends and clients report as errors: the answer to a request that was
// cancelled, and a notification before the handshake is over.
type quiet struct {
	mcp.Connection
	transport mcp.Transport

	mu    sync.Mutex
	ready bool
	// awaited holds the requests that are neither answered nor cancelled.
	awaited map[jsonrpc.ID]bool
}

func (q *quiet) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	q.awaited = map[jsonrpc.ID]bool{}
	q.Connection, err = q.transport.Connect(ctx)
	return q, err
}

func (q *quiet) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := q.Connection.Read(ctx)
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return message, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ready = q.ready || request.Method != "initialize" && request.Method != "ping"
	var cancelled mcp.CancelledParams
	if request.IsCall() {
		q.awaited[request.ID] = true
	} else if request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &cancelled) == nil {
		id, _ := jsonrpc.MakeID(cancelled.RequestID)
		delete(q.awaited, id)
	}
	return message, err
}

func (q *quiet) Write(ctx context.Context, message jsonrpc.Message) error {
	q.mu.Lock()
	wanted := q.ready
	if response, ok := message.(*jsonrpc.Response); ok {
		wanted = q.awaited[response.ID]
		delete(q.awaited, response.ID)
	}
	q.mu.Unlock()
	if !wanted {
		return nil
	}
	return q.Connection.Write(ctx, message)
}
