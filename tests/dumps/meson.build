tests = ['bcc', 'bpftrace', 'callgrind', 'dtrace', 'gdb', 'jstack']
shared_sources = files('../binary/ember-test-checks.c')
