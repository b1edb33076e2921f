tests = ['numerals', 'tables', 'call-tree', 'reports']
shared_sources = files('../pictures/ember-test-trees.c')
