tests = ['activity', 'timeline', 'pictures']
widget_tests = ['widgets']
shared_sources = files('ember-test-runs.c')
