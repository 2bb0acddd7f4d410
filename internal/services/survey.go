package services

import "goshawk/internal/index"

func survey(*index.Snapshot) *Map { return &Map{} }

func surveyEnvironment(*index.Snapshot) []EnvRead { return nil }
