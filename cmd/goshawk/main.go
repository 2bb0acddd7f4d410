// Goshawk turns a question about a codebase into exact file:line ranges, on the command line and over MCP.
package main

import (
	"os"

	"goshawk/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
