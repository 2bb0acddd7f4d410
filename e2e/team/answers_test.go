//go:build linux

package team

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func writeShop(p person) {
	p.commit("Start the shop", append(module("shop", 12),
		".gitignore", "*.log\nbuilt/\n", "goshawk.toml", "[extensions]\n\".inc\" = \"php\"\n",
		"web/cart.py", "import os\r\n\r\nclass Cart:\r\n    def total(self):\r\n        return self.tax()\r\n\r\n    def tax(self):\r\n        return os.getenv('RATE')\r\n",
		"web/old.inc", "<?php function legacy_total() { return 1; }\n",
		"web/caf\xe9.txt", "caf\xe9 total\n", "web/wide.txt", "\xff\xfet\x00o\x00t\x00a\x00l\x00\n\x00", "empty.txt", "", "logo.png", "\x89PNG\x00\x00",
		".env", "TOKEN=hunter2-in-env\n", "deploy/id_rsa", "hunter2-in-key\n", "debug.log", "hunter2-ignored total\n",
	)...)
	p.write("built/kept.go", "package built\n\nfunc Kept() {}\n")
	p.git("add", "--force", "built/kept.go")
	check(p.t, os.Symlink("/nowhere", filepath.Join(p.root, "link")))
	for i := range 4 {
		p.commit("Round the tax on a cart", "step1.go", fmt.Sprintf("package shop\n\nfunc Step1() { Step0() } // %d\n", i), "web/tax.py", fmt.Sprintf("RATE = %d\n", i))
	}
}

func questions(root string) map[string][]object {
	return map[string][]object{
		"locate": {{"query": "cart total", "include_source": true}, {"query": "Step3"},
			{"query": "The tax on a cart is not rounded.\n\nWhen a cart has several items the total shows a tax with many digits, and we expected it to be rounded as on the invoice."}},
		"context_search":       {{"query": "one part of shop"}},
		"read":                 {{"path": "web/cart.py"}, {"path": filepath.Join(root, ".env")}, {"path": "deploy/id_rsa"}, {"symbol": "Cart.tax"}, {"path": "empty.txt"}},
		"search_code":          {{"pattern": "total"}, {"pattern": `func \w+`, "regex": true, "limit": 100}, {"pattern": "hunter2"}},
		"search_graph":         {{"label": "Function", "limit": 100}},
		"trace_path":           {{"function_name": "Step1"}},
		"query_graph":          {{"query": "MATCH (a)-[r:CALLS|FILE_CHANGES_WITH]->(b) RETURN a.qualified_name, type(r), b.name ORDER BY a.qualified_name, b.name"}},
		"get_graph_schema":     {{}},
		"get_architecture":     {{"aspects": []string{"all"}}},
		"detect_changes":       {{}, {"since": "HEAD~2"}},
		"check_index_coverage": {{}},
	}
}

func TestRemoteAnswersEqualLocalOnes(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "shop")
		writeShop(alice)
		remote, local := alice.agent("--tool-profile", "all"), person{newMachine(t), alice.root}.agent("--tool-profile", "all")
		want(t, remote.ask("locate", object{"query": "cart"}), "error", "setup_workspace")
		want(t, remote.ask("setup_workspace", object{"include_untracked": true}), "is ready")
		whereAndWhen := regexp.MustCompile(`"project":"[^"]*","project_source":"\w+"|"elapsed_ms":[\d.]+|project: \S+ \(\w+\)$`)
		compare := func(format string) {
			t.Helper()
			for tool, asked := range questions(alice.root) {
				for _, arguments := range asked {
					arguments["format"] = format
					got, expected := remote.ask(tool, arguments), local.ask(tool, arguments)
					if strings.HasPrefix(expected, "error") != (arguments["path"] == "deploy/id_rsa") {
						t.Fatalf("%s %v: %s", tool, arguments, expected)
					}
					if whereAndWhen.ReplaceAllString(got, "") != whereAndWhen.ReplaceAllString(expected, "") {
						t.Fatalf("%s %v\nremote: %s\nlocal:  %s", tool, arguments, got, expected)
					}
				}
			}
		}
		compare("text")
		random := rand.New(rand.NewPCG(12, 12))
		for step := range 10 {
			file := fmt.Sprintf("step%d.go", 4+random.IntN(12))
			alice.write(file, fmt.Sprintf("package shop\n\nfunc Total%d() { Step%d() }\n", step, random.IntN(4)))
			switch step % 5 {
			case 1:
				check(t, os.Rename(filepath.Join(alice.root, file), filepath.Join(alice.root, fmt.Sprintf("moved%d.go", step))))
			case 2:
				alice.commit("Total the steps")
			case 3:
				alice.git("checkout", "--quiet", "-B", "topic")
				alice.write("goshawk.toml", fmt.Sprintf("[extensions]\n\".inc\" = %q\n", []string{"c", "php"}[step%2]))
			case 4:
				check(t, os.Remove(filepath.Join(alice.root, file)))
			}
			compare("json")
		}
		want(t, tm.received(), "legacy_total", "!hunter2")
	})
}

func TestPeopleKeepTheirOwnEdits(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice, bob := tm.enrol("alice", "shop"), tm.enrol("bob", "shop")
		alice.commit("Start", module("shop", 3)...)
		bob.clone(alice)
		alice.write("step1.go", "package shop\n\nfunc EditOfAlice() {}\n")
		workspace := alice.setup().Workspace
		tm.run("team", "add", "bob", workspace)
		tm.run("team", "add", "carol", workspace, "--role", "reader")
		if joined := bob.setup(); joined.Workspace != workspace || joined.Files != 0 {
			t.Fatalf("a member's set-up gave %+v; want %s, and no upload", joined, workspace)
		}
		bob.write("step1.go", "package shop\n\nfunc EditOfBob() {}\n")
		second := newPerson(alice.machine, "shop2")
		second.clone(alice)
		second.setup()
		carol := tm.plainAgent(tm.token("carol"))
		want(t, bob.grep("func"), "EditOfBob", "!EditOfAlice")
		want(t, alice.grep("func"), "EditOfAlice", "!EditOfBob")
		want(t, second.grep("func"), "func Step1", "!EditOf")
		want(t, carol.ask("search_code", object{"pattern": "func"}), "func Step1", "!EditOf")
		want(t, tm.plainAgent(tm.token("bob")).ask("detect_changes", nil), "step1.go modified", "EditOfBob", "your own edits")

		// Only the default branch is shared, and someone who is behind does not take it back.
		alice.git("checkout", "--quiet", "-b", "topic")
		alice.commit("Private plans")
		want(t, alice.grep("func"), "EditOfAlice")
		want(t, carol.ask("search_code", object{"pattern": "func"}), "!EditOf")
		alice.git("checkout", "--quiet", "-B", "main")
		alice.commit("Share them")
		alice.grep("func")
		bob.write("step2.go", "package shop\n")
		want(t, bob.grep("func"), "EditOfBob", "!EditOfAlice", "!func Step2")
		want(t, carol.ask("search_code", object{"pattern": "func"}), "EditOfAlice", "!EditOfBob")

		note := object{"kind": "decision", "title": "Steps are pure", "body": "No step may block.", "anchor": "Step0"}
		bob.call("record_memory", note)
		want(t, carol.ask("search_memory", object{"query": "pure", "format": "json"}), "No step may block.", `"author":"bob"`, `"attached"`)
		want(t, carol.ask("record_memory", note), "needs the writer role")
		want(t, carol.ask("manage_adr", object{"mode": "update", "content": "# Mine"}), "needs the writer role")

		reader := tm.enrol("carol", "shop")
		reader.clone(alice)
		reader.write("step0.go", "package shop\n\nfunc EditOfCarol() {}\n")
		reader.setup()
		want(t, reader.grep("func"), "EditOfAlice", "!EditOfCarol", "lack your own edits")
		want(t, tm.run("team", "audit", "--person", "carol"), "search_code", "record_memory", "403", "!pure")
	})
}

func TestLocateAcrossWorkspaces(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		people, workspaces := map[string]person{}, map[string]string{}
		for _, name := range []string{"billing", "shipping", "payroll"} {
			p := tm.enrol(name, name)
			p.commit("Start "+name, "go.mod", "module "+name+"\n", "retry.go", "package "+name+"\n\n// Retry tries a failed request again.\nfunc Retry() {}\n")
			people[name], workspaces[name] = p, p.setup().Workspace
		}
		tm.run("team", "add", "billing", workspaces["shipping"], "--role", "reader")
		billing, everywhere := people["billing"], object{"query": "retry a failed request", "project": "*"}
		billing.write("retry.go", "package billing\n\n// RetryTwice tries a failed request again.\nfunc RetryTwice() {}\n")
		want(t, billing.call("locate", everywhere), `"path":"retry.go"`, "RetryTwice", `"path":"../shipping/retry.go"`, workspaces["shipping"], "!payroll")
		want(t, billing.call("read", object{"path": "../shipping/retry.go"}), "package shipping")
		want(t, billing.refused("read", object{"path": "../payroll/retry.go"}), "you may read no workspace")
		want(t, billing.call("locate", object{"query": "Retry", "project": "ship*"}), "../shipping/retry.go", "!RetryTwice")
		want(t, billing.call("search_code", object{"pattern": "package", "project": "shipping"}), "package shipping")
		all, err := billing.try(billing.root, "locate", "--repo", "*", "retry a failed request")
		check(t, err)
		want(t, all, "RetryTwice", "../shipping/retry.go", "!../billing/")
		want(t, billing.run("grep", "--repo", "shipping", "package"), "package shipping")
		want(t, billing.call("list_projects", nil), `"label":"shipping"`, workspaces["billing"], workspaces["shipping"], "!"+workspaces["payroll"])

		plain := tm.plainAgent(tm.token("billing"))
		want(t, plain.ask("locate", everywhere), "../billing/retry.go", "../shipping/retry.go", "!payroll")
		want(t, plain.ask("locate", object{"query": "Retry"}), "2 workspaces could be meant")
		want(t, plain.ask("read", object{"path": "../shipping/retry.go", "project": "*"}), "package shipping")
		want(t, plain.ask("locate", object{"query": "Retry", "project": tm.dir}), "you may read no workspace")
	})
}

func TestSetupWithoutRemoteIndexesLocally(t *testing.T) {
	t.Parallel()
	p := newPerson(newMachine(t), "shop")
	p.commit("Start", module("shop", 2)...)
	want(t, p.call("setup_workspace", nil), `"state":"ready"`, `"repoIdScheme":"git_commit"`, `"language":"go"`, `"buildTool":"go"`, `"remote":false`)
	want(t, p.call("index_status", nil), `"state":"ready"`)
	want(t, p.refused("login", nil), "local use needs no sign-in")
}

func TestRemoteProfileFitsItsBudget(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	listed, err := newPerson(newMachine(t), "shop").agent("--remote", tm.url).session.ListTools(t.Context(), nil)
	check(t, err)
	list := encode(listed.Tools)
	if want(t, list, `"context_search"`, `"setup_workspace"`, `"login"`, `"confirm_login"`); len(list) > 7<<10 {
		t.Errorf("the list of tools has %d bytes:\n%s", len(list), list)
	}
}
