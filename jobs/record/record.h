#pragma once

// Gives rdvrec both record jobs. Each records into `report.output` until it is told to finish, its time is up or the
// command ends. It starts the command, if there is one, and may leave it running. See docs/recording.md.
#include "jobs/record/record_gl.h"
#include "jobs/record/record_screen.h"
