// The host-wide file of options.
