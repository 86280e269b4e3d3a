"""Plan a job, run it on a runner, and say what it did."""
