//go:build linux

package team

import (
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"goshawk/internal/team/server"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

func (tm *team) redeem(status int, token string) wire.Tokens {
	tm.t.Helper()
	return decode[wire.Tokens](tm.t, tm.expect(status, "POST", wire.API+"/token", "", wire.Grant{Token: token}))
}

func TestEveryEndpointChecksItsCaller(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice, bob := tm.enrol("alice", "shop"), tm.enrol("bob", "blog")
		alice.commit("Start the shop", module("shop", 2)...)
		bob.commit("Start the blog", module("blog", 2)...)
		hers, his := alice.setup().Workspace, bob.setup().Workspace
		tm.run("team", "add", "alice", his)
		short, enrolment := tm.redeem(http.StatusOK, tm.run("team", "enrol", "alice")), tm.run("team", "enrol", "alice")
		revoked := decode[map[string]string](t, tm.token("alice", "--json"))
		tm.run("team", "revoke", revoked["session"])
		valid := tm.token("alice")
		eventually(t, "a token expires", func() bool {
			response, _ := tm.request("GET", wire.API+"/me", short.Access, nil) //nolint:bodyclose // It has been read and closed.
			return response.StatusCode == http.StatusUnauthorized
		})
		dead := []string{"", "nonsense", "a.b.c", short.Access, short.Refresh, enrolment, revoked["token"], hers}
		strangers := []string{tm.token("bob"), tm.token("alice", "--workspace", his)}

		question := object{"query": "one part of shop"}
		body := object{"repo_id": "dir:x", "name": "x", "arguments": question, "jsonrpc": "2.0", "id": 1, "method": "tools/call",
			"params": object{"name": "locate", "arguments": object{"query": "one part of shop", "project": hers}}}
		for _, route := range server.Routes() {
			method, path, _ := strings.Cut(strings.NewReplacer("{workspace}", hers, "{checkout}", "x", "{tool}", "locate", "{signal}", "traces").Replace(route.Pattern), " ")
			if route.Public {
				_, answer := tm.request(method, path, "", body) //nolint:bodyclose // It has been read and closed.
				want(t, answer, "!shop", "!alice", "!gka_")
				continue
			}
			for _, token := range dead {
				tm.expect(http.StatusUnauthorized, method, path, token, body)
			}
			for _, token := range strangers {
				if strings.Contains(path, hers) {
					tm.expect(http.StatusNotFound, method, path, token, body)
				}
				_, answer := tm.request(method, path, token, body) //nolint:bodyclose // It has been read and closed.
				want(t, answer, "!part of shop", "!../shop/", "!git_commit")
			}
		}
		want(t, tm.expect(http.StatusOK, "POST", "/mcp", valid, body), "step1.go")
		want(t, tm.expect(http.StatusOK, "POST", wire.API+"/tools/locate", valid, body), "../shop/step1.go")
		for _, tool := range tools.All() {
			tm.expect(http.StatusNotFound, "POST", wire.API+"/workspaces/"+hers+"/tools/"+tool.Name, strangers[0], body)
			if tool.Local {
				want(t, tm.expect(http.StatusBadRequest, "POST", wire.API+"/workspaces/"+hers+"/tools/"+tool.Name, valid, object{}), "does not run on a team server")
			}
		}

		response, _ := tm.request("POST", "/mcp", "", body) //nolint:bodyclose // It has been read and closed.
		const metadata = "/.well-known/oauth-protected-resource/mcp"
		want(t, response.Header.Get("WWW-Authenticate"), `resource_metadata="`+tm.url+metadata)
		want(t, tm.expect(http.StatusOK, "GET", metadata, "", nil), `"resource":"`+tm.url+`/mcp"`)
		tm.run("team", "remove", "alice", hers)
		tm.expect(http.StatusNotFound, "GET", wire.API+"/workspaces/"+hers, valid, nil)
		tm.run("team", "add", "*", "*", "--role", "reader")
		tm.expect(http.StatusOK, "GET", wire.API+"/workspaces/"+hers, valid, nil)
		tm.expect(http.StatusNotFound, "GET", wire.API+"/workspaces/"+hers, strangers[1], nil)
		tm.expect(http.StatusForbidden, "POST", wire.API+"/workspaces/"+hers+"/packs", valid, pack(t, file(nil)))
		tm.run("team", "disable", "alice")
		tm.expect(http.StatusUnauthorized, "GET", wire.API+"/me", valid, nil)
	}, "team_token_lifetime_s=2")
}

func TestRefreshTokensRotate(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		enrolment := tm.run("team", "enrol", "alice")
		first := tm.redeem(http.StatusOK, enrolment)
		tm.redeem(http.StatusUnauthorized, enrolment)
		tm.redeem(http.StatusUnauthorized, first.Access)
		tm.redeem(http.StatusOK, first.Refresh) // as if this answer were lost
		second := tm.redeem(http.StatusOK, first.Refresh)
		want(t, tm.expect(http.StatusOK, "GET", wire.API+"/me", second.Access, nil), "alice")

		tm.redeem(http.StatusUnauthorized, first.Refresh)
		tm.expect(http.StatusUnauthorized, "GET", wire.API+"/me", second.Access, nil)
		tm.redeem(http.StatusUnauthorized, second.Refresh)
	})
}

func TestClientsRenewSilently(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "shop")
		alice.commit("Start", module("shop", 2)...)
		alice.setup()
		for range 2 {
			time.Sleep(2 * time.Second)
			var processes sync.WaitGroup
			for range 4 {
				processes.Go(func() {
					if _, err := alice.tryCall("search_code", object{"pattern": "Step"}); err != nil {
						t.Error(err)
					}
				})
			}
			processes.Wait()
		}
		tm.run("team", "revoke", decode[[]object](t, tm.run("team", "sessions", "--json"))[0]["id"].(string))
		want(t, alice.refused("search_code", object{"pattern": "Step"}), "not signed in")
	}, "team_token_lifetime_s=2")
}

func TestRateLimit(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "team_rate=1")
	alice, bob := tm.token("alice"), tm.token("bob")
	for _, token := range []string{alice, "guess"} {
		eventually(t, "requests are limited", func() bool {
			response, _ := tm.request("GET", wire.API+"/me", token, nil) //nolint:bodyclose // It has been read and closed.
			return response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") != ""
		})
	}
	tm.expect(http.StatusOK, "GET", wire.API+"/me", bob, nil)
	tm.expect(http.StatusOK, "GET", "/readyz", "", nil)
}

func TestLogoutEndsTheSession(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice, elsewhere := tm.enrol("alice", "shop"), tm.enrol("alice", "shop")
		for range 2 {
			want(t, alice.run("logout"), "signed out")
		}
		want(t, alice.refused("list_projects", nil), "not signed in")
		elsewhere.call("list_projects", nil)
		if sessions := decode[[]object](t, tm.run("team", "sessions", "--json")); len(sessions) != 1 {
			t.Errorf("the server has the sessions %v", sessions)
		}
		_ = tm.server.stop(os.Kill)
		complaint, _ := elsewhere.try(elsewhere.dir, "logout")
		want(t, complaint, "has not revoked")
		want(t, elsewhere.refused("list_projects", nil), "not signed in")
	})
}
