package tools

import "time"

// SetPatience shortens a server's wait for a first index.
func (h *Host) SetPatience(patience time.Duration) { h.patience = patience }

// HoldUpIndexing is holdUpIndexing for tests of the fronts.
var HoldUpIndexing = holdUpIndexing
