//nolint:staticcheck // Roots are deprecated in the newest revision, and still how most clients name their project.
package mcpserver

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// From this revision on, a server sends no requests: it answers a call by asking for input.
	firstStatelessRevision = "2026-07-28"
	rootsInput             = "roots"
	rootsTimeout           = 3 * time.Second
)

// errRootsWanted ends a call that the client will repeat with its roots.
var errRootsWanted = errors.New("the client's roots are needed")

func askForRoots() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsInput: &mcp.ListRootsParams{}}}
}

// clientRoots remembers the folders of the one client on standard input, until it says that they changed.
type clientRoots struct {
	mu      sync.Mutex
	known   bool
	folders []string
}

func (r *clientRoots) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.known = false
}

func (r *clientRoots) get(ctx context.Context, request *mcp.CallToolRequest) ([]string, error) {
	if can := request.ClientCapabilities(); can == nil || can.RootsV2 == nil {
		return nil, nil
	}
	if request.ProtocolVersion() >= firstStatelessRevision {
		if request.Params.InputResponses == nil {
			return nil, errRootsWanted
		}
		listed, _ := request.Params.InputResponses[rootsInput].(*mcp.ListRootsResult)
		return folders(listed), nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.known {
		limited, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		// Some clients declare roots and then refuse or ignore the request. They have none.
		listed, _ := request.Session.ListRoots(limited, nil)
		r.folders, r.known = folders(listed), ctx.Err() == nil
	}
	return r.folders, ctx.Err()
}

func folders(listed *mcp.ListRootsResult) []string {
	if listed == nil {
		return nil
	}
	var paths []string
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		if filepath.IsAbs(root.URI) {
			paths = append(paths, root.URI)
		} else if uri, err := url.Parse(root.URI); err == nil && uri.Scheme == "file" {
			if runtime.GOOS == "windows" && uri.Host != "" && uri.Host != "localhost" {
				uri.Path = "//" + uri.Host + uri.Path
			} else if runtime.GOOS == "windows" {
				uri.Path = strings.TrimPrefix(uri.Path, "/")
			}
			paths = append(paths, filepath.FromSlash(uri.Path))
		}
	}
	return paths
}
