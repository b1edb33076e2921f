tests = ['activity', 'timeline', 'lanes', 'pictures']
widget_tests = ['widgets']
shared_sources = files('ember-test-runs.c')
