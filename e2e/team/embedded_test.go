//go:build linux && !integration

package team

import "testing"

func onScaledOut(*testing.T, func(*testing.T, *team), []string) {}

func stopServices() {}
