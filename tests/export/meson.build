tests += ['writers', 'browser']
