tests += ['encodings', 'compression', 'detection', 'buffer', 'faults']
