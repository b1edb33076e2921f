tests += ['folded', 'perf-script', 'perf-fields', 'perf-data', 'parallel']
