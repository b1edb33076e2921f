tests += ['encodings', 'compression', 'archives', 'detection', 'buffer', 'faults', 'line-index']
