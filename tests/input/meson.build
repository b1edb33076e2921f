tests += ['encodings', 'compression', 'detection', 'buffer', 'faults', 'line-index']
