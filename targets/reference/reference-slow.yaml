# The reference as a target that mostly waits: each role pauses for 700 ms before every pass.
version: 1
name: reference-slow
extends: reference
variables:
  style: slow
timing: { settle: 1s, progress: 10s }
