// For tests of what the runtime does at start-up and at exit.
int main(void) { return 0; }
