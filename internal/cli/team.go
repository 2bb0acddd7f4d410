package cli

import (
	"context"
	"fmt"
	"net/http"
	"os/user"
	"reflect"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"goshawk/internal/settings"
	"goshawk/internal/team/jobs"
	"goshawk/internal/team/server"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

// operation is one run of an operator's verb, which works on the team's database directly.
type operation struct {
	*app
	*store.Store
	operands                []string
	workspace, role, person string
	days, limit             int
}

// operatorVerb is a row of the table of those verbs.
type operatorVerb struct {
	use, short string
	flags      func(*operation, *pflag.FlagSet)
	// prepares is set if the verb is of use before the server's first start, and so may create the database.
	prepares bool
	// A verb either lists rows, or makes a change, which is audited.
	list   func(context.Context, *operation) (any, error)
	change func(context.Context, *operation) error
}

func operatorVerbs() []operatorVerb {
	tokenFlags := func(days int) func(*operation, *pflag.FlagSet) {
		return func(o *operation, flags *pflag.FlagSet) {
			flags.StringVar(&o.workspace, "workspace", "", "the only workspace that the token reaches; the person must be a member too")
			flags.IntVar(&o.days, "days", days, "days until the token expires")
		}
	}
	return []operatorVerb{
		{use: "enrol PERSON", short: "Print a token with which a person signs in, once", flags: tokenFlags(7), prepares: true,
			change: func(ctx context.Context, o *operation) error { return o.issue(ctx, wire.Enrolment) }},
		{use: "token PERSON", short: "Print a bearer token for a plain MCP client or a build machine", flags: tokenFlags(30), prepares: true,
			change: func(ctx context.Context, o *operation) error { return o.issue(ctx, wire.Access) }},
		{use: "sessions", short: "List the tokens and sign-ins that the server has issued",
			list: func(ctx context.Context, o *operation) (any, error) { return o.Sessions(ctx) }},
		{use: "revoke SESSION", short: "End one of them",
			change: func(ctx context.Context, o *operation) error { return o.Revoke(ctx, o.operands[0]) }},
		{use: "disable PERSON", short: "Refuse all of a person's tokens, the identity provider's too",
			change: func(ctx context.Context, o *operation) error { return o.Disable(ctx, o.operands[0]) }},
		{use: "enable PERSON", short: "Let a disabled person sign in again",
			change: func(ctx context.Context, o *operation) error { return o.Enable(ctx, o.operands[0]) }},
		{use: "members", short: "List who may use which workspace",
			list: func(ctx context.Context, o *operation) (any, error) { return o.Members(ctx) }},
		{use: "add PERSON WORKSPACE", short: "Make a person a member; * is everyone who signs in, or every workspace", prepares: true,
			flags: func(o *operation, flags *pflag.FlagSet) {
				flags.StringVar(&o.role, "role", "writer", "reader, or writer, who may also push edits and record notes")
			},
			change: func(ctx context.Context, o *operation) error { return o.addMember(ctx) }},
		{use: "remove PERSON WORKSPACE", short: "End a membership",
			change: func(ctx context.Context, o *operation) error {
				return o.RemoveMember(ctx, o.operands[0], o.operands[1])
			}},
		{use: "workspaces", short: "List the workspaces and their sizes",
			list: func(ctx context.Context, o *operation) (any, error) { return o.Usages(ctx) }},
		{use: "delete WORKSPACE", short: "Delete a workspace's source and index",
			change: func(ctx context.Context, o *operation) error { return o.Delete(ctx, o.operands[0]) }},
		{use: "reindex", short: "Have the workers store a current index of every workspace, as after an upgrade",
			change: func(ctx context.Context, o *operation) error { return o.reindex(ctx) }},
		{use: "backup FILE", short: "Copy an SQLite database to a new file, even while the server runs",
			change: func(ctx context.Context, o *operation) error { return o.Backup(ctx, o.operands[0]) }},
		{use: "audit", short: "Show the end of the audit log",
			flags: func(o *operation, flags *pflag.FlagSet) {
				flags.StringVar(&o.person, "person", "", "keep one person's events")
				flags.StringVar(&o.workspace, "workspace", "", "keep one workspace's events")
				flags.IntVarP(&o.limit, "limit", "n", 100, "most events to show")
			},
			list: func(ctx context.Context, o *operation) (any, error) {
				return o.Events(ctx, o.person, o.workspace, max(o.limit, 0))
			}},
	}
}

func (a *app) teamCommand() *cobra.Command {
	team := &cobra.Command{
		Use: "team", Short: "Manage a team server's people, tokens and workspaces", Args: cobra.NoArgs,
		Long: "Manage a team server's people, tokens and workspaces. Run these with the server's\nsettings: they work on its database, and take effect at once.",
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	for _, verb := range operatorVerbs() {
		o := &operation{app: a}
		command := &cobra.Command{Use: verb.use, Short: verb.short, Args: cobra.ExactArgs(strings.Count(verb.use, " ")),
			RunE: func(command *cobra.Command, operands []string) error {
				o.operands = operands
				return o.run(command.Context(), verb)
			}}
		if verb.flags != nil {
			verb.flags(o, command.Flags())
		}
		team.AddCommand(command)
	}
	return team
}

func (o *operation) run(ctx context.Context, verb operatorVerb) error {
	if slices.ContainsFunc(o.operands, func(operand string) bool { return !wire.IsName(operand) }) {
		return tools.Usagef("an operand is empty, too long or holds a control character")
	}
	config, err := settings.Load("")
	if err == nil && !verb.prepares {
		err = server.RequireStore(config)
	}
	if err != nil {
		return err
	}
	if o.Store, err = server.OpenStore(ctx, config); err != nil {
		return err
	}
	defer o.Close()
	if err := o.findWorkspaces(ctx, verb); err != nil {
		return err
	}
	if verb.list != nil {
		rows, err := verb.list(ctx, o)
		if err != nil {
			return err
		}
		return o.report(rows, tabulate(reflect.ValueOf(rows)))
	}
	if err := verb.change(ctx, o); err != nil {
		return err
	}
	name, _, _ := strings.Cut(verb.use, " ")
	event := store.Event{Time: time.Now(), Person: "operator", Workspace: o.workspace, Status: http.StatusOK,
		Action: strings.TrimSpace(strings.Join(slices.Concat([]string{"team", name}, o.operands, []string{o.role}), " "))}
	if account, err := user.Current(); err == nil {
		event.Person += " " + account.Username
	}
	if i := slices.IndexFunc(o.operands, wire.IsWorkspaceID); i >= 0 {
		event.Workspace = o.operands[i]
	}
	return o.Record(ctx, event)
}

// findWorkspaces puts IDs in the place of workspaces' names.
func (o *operation) findWorkspaces(ctx context.Context, verb operatorVerb) (err error) {
	if last := len(o.operands) - 1; strings.HasSuffix(verb.use, " WORKSPACE") {
		if o.operands[last], err = o.IDOf(ctx, o.operands[last]); err != nil {
			return err
		}
	}
	o.workspace, err = o.IDOf(ctx, o.workspace)
	return err
}

func (o *operation) issue(ctx context.Context, kind wire.TokenKind) error {
	const day, mostDays = 24 * time.Hour, 3650
	if o.days < 1 || o.days > mostDays || o.operands[0] == store.All {
		return tools.Usagef("a token is for one person, and for 1 to %d days", mostDays)
	}
	session, token, err := o.StartSession(ctx, store.Caller{Person: o.operands[0], Workspace: o.workspace}, kind, time.Duration(o.days)*day)
	if err != nil {
		return err
	}
	return o.report(map[string]string{"token": token, "session": session}, token)
}

func (o *operation) addMember(ctx context.Context) error {
	role := store.Role(slices.Index(store.RoleNames(), o.role))
	if role < store.Reader {
		return tools.Usagef("--role is reader or writer")
	}
	return o.AddMember(ctx, o.operands[0], o.operands[1], role)
}

func (o *operation) reindex(ctx context.Context) error {
	queue, err := jobs.NewQueue(o.Store)
	if err != nil {
		return err
	}
	workspaces, err := o.Usages(ctx)
	for i := 0; err == nil && i < len(workspaces); i++ {
		err = queue.Index(ctx, nil, workspaces[i].ID)
	}
	return err
}

// tabulate lays out a list of structs under their JSON names.
func tabulate(rows reflect.Value) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for field := range rows.Type().Elem().Fields() {
		fmt.Fprint(table, strings.ToUpper(field.Tag.Get("json")), "\t")
	}
	for _, row := range rows.Seq2() {
		fmt.Fprintln(table)
		for _, cell := range row.Fields() {
			value := cell.Interface()
			if moment, ok := value.(time.Time); ok {
				value = moment.Format(time.RFC3339)
			}
			fmt.Fprint(table, value, "\t")
		}
	}
	_ = table.Flush() // a builder does not fail
	return out.String()
}
