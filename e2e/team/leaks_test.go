//go:build linux

package team

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

// It goes by the registry, so that it covers each new tool and argument.
func TestNoArgumentReachesTheServersFiles(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	operator := newPerson(tm.machine, "private")
	operator.commit("Start", "plans.go", "package plans\n\nfunc Step1Unannounced() {}\n")
	operator.run("index", operator.root)
	alice := tm.enrol("alice", "shop")
	alice.commit("Start", module("shop", 2)...)
	in, token := wire.API+"/workspaces/"+alice.setup().Workspace+"/tools/", tm.token("alice")
	file := filepath.Join(operator.root, "plans.go")
	for _, tool := range tools.All() {
		for _, param := range tool.Params {
			for _, place := range []string{operator.root, file, "file://" + file, "../../.." + file, "private/plans.go", "private"} {
				arguments := object{}
				for _, other := range tool.Params {
					if other.Required {
						arguments[other.Name] = append(other.Enum, "Step1")[0]
					}
				}
				arguments[param.Name] = place
				_, answer := tm.request("POST", in+tool.Name, token, object{"arguments": arguments}) //nolint:bodyclose // It has been read and closed.
				want(t, answer, "!Unannounced", "!package plans", "!"+filepath.Join(tm.dir, "cache"), "!"+filepath.Join(tm.dir, "data"))
			}
		}
	}
	want(t, tm.expect(http.StatusOK, "POST", in+"locate", token, object{"arguments": object{"query": "Step1", "project": operator.root}}), "step1.go")
	for name, value := range (object{"persistence": true, "target_projects": operator.root}) {
		want(t, tm.expect(http.StatusBadRequest, "POST", in+"index_repository", token, object{"arguments": object{name: value}}), "does not take it")
	}
}

func TestRegisteringARepoIDFirstGainsNothing(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		builder, mallory := tm.enrol("builder", "shop"), tm.enrol("mallory", "shop")
		tm.run("team", "add", "builder", "*")
		builder.commit("Start", module("shop", 2)...)
		mallory.clone(builder)
		his := mallory.setup().Workspace
		builder.commit("Add the recipe", "recipe.go", "package shop // more salt\n")
		want(t, builder.refused("setup_workspace", nil), "mallory has registered this repository as "+his)
		want(t, tm.plainAgent(tm.token("mallory")).ask("search_code", object{"pattern": "package"}), "step1.go", "!more salt")
		want(t, builder.call("setup_workspace", object{"join": his}), his)

		carol := tm.enrol("carol", "shop")
		carol.clone(builder)
		tm.run("team", "add", "*", "*")
		want(t, carol.setup().Workspace, his)
	})
}

func TestAHashDoesNotReachAColleaguesEdit(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice, bob := tm.enrol("alice", "shop"), tm.enrol("bob", "blog")
		alice.commit("Start", module("shop", 2)...)
		const edit = "package shop // more salt\n"
		alice.write("step1.go", edit)
		hers, his, token := alice.setup().Workspace, bob.setup().Workspace, tm.token("bob")
		tm.run("team", "add", "bob", hers)
		hash, manifest := wire.Hash([]byte(edit)), []byte("[]")
		guess := wire.Push{Tree: wire.Tree{Name: "shop", Base: wire.Hash(manifest), Edits: wire.Manifest{{Path: "a.go", Hash: hash, Size: int64(len(edit))}}}}
		push := func(workspace string) string {
			in := wire.API + "/workspaces/" + workspace
			tm.expect(http.StatusOK, "POST", in+"/packs", token, pack(t, file(manifest)))
			return tm.expect(http.StatusOK, "PUT", in+"/checkouts/x", token, guess)
		}
		want(t, tm.expect(http.StatusOK, "POST", wire.API+"/workspaces/"+hers+"/deltas", token, []wire.Delta{{Base: hash, Hash: hash}}), hash)
		want(t, push(hers), hash)
		want(t, push(his), hash)

		carol := tm.enrol("carol", "shop")
		tm.run("team", "add", "carol", hers)
		carol.clone(alice)
		carol.write("step1.go", edit)
		carol.setup()
		want(t, carol.grep("salt"), "more salt")
		alice.commit("Share it")
		alice.grep("salt")
		want(t, push(hers)+push(his), "!"+hash)
	})
}

func TestAnotherRepositoryAtThePathIsNotUploaded(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	alice := tm.enrol("alice", "work")
	shop, payroll := newPerson(alice.machine, "shop"), newPerson(alice.machine, "payroll")
	shop.commit("Start the shop", module("shop", 2)...)
	payroll.commit("Start the payroll", module("payroll", 2)...)
	replaceWith := func(repository person) {
		check(t, os.RemoveAll(alice.root))
		check(t, os.Mkdir(alice.root, 0o755))
		alice.clone(repository)
	}
	alice.clone(shop)
	first := alice.setup().Workspace
	alice.call("setup_workspace", object{"join": first})
	replaceWith(shop)
	want(t, alice.grep("package"), "package shop")

	replaceWith(payroll)
	want(t, alice.refused("search_code", object{"pattern": "package"}), "was set up as", "call setup_workspace")
	want(t, alice.setup().Workspace, "!"+first)
	want(t, alice.grep("package"), "package payroll")
	want(t, tm.plainAgent(tm.token("alice", "--workspace", first)).ask("search_code", object{"pattern": "package"}), "package shop", "!payroll")
}

func TestSharedNotesFollowOnlyCommittedCode(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	alice := tm.enrol("alice", "shop")
	const code = "package shop\n\nfunc Total(prices []int) (sum int) {\n\tfor _, price := range prices {\n\t\tsum += price * 2\n\t}\n\treturn sum + len(prices)\n}\n"
	alice.commit("Start", "total.go", code)
	alice.setup()
	alice.call("record_memory", object{"kind": "decision", "title": "No rounding", "body": "It is exact.", "anchor": "Total"})
	stored := func() string {
		want(t, alice.call("search_memory", nil), "TotalWithSurcharge")
		backup := filepath.Join(t.TempDir(), "team.db")
		tm.run("team", "backup", backup)
		content, err := os.ReadFile(backup)
		check(t, err)
		return string(content)
	}
	alice.write("total.go", strings.Replace(code, "Total", "TotalWithSurcharge", 1))
	want(t, stored(), "!TotalWithSurcharge")
	alice.commit("Rename it")
	want(t, stored(), "TotalWithSurcharge")
}

func TestATokenGoesOnlyToItsServer(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	alice := newMachine(t, "remote="+tm.url+"/another", "remote_token="+tm.token("alice"))
	out, _ := alice.try(alice.dir, "call", "list_projects", "--remote", tm.url)
	want(t, out, "not signed in")
	alice.with("remote="+tm.url+"/mcp").run("call", "list_projects", "--remote", tm.url)
}

func TestShuttingOutNeedsTheServersDatabase(t *testing.T) {
	t.Parallel()
	elsewhere := newMachine(t)
	out, _ := elsewhere.try(elsewhere.dir, "team", "disable", "mallory")
	want(t, out, "run this with the server's settings")
}
