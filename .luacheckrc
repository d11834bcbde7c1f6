-- What wrk gives a script, and what it calls.
read_globals = { "wrk" }
globals = { "init", "request", "delay", "done" }
