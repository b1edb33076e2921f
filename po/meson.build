translations = i18n.gettext('emberscope',
  preset: 'glib',
  args: ['--add-comments=Translators:', '--add-location=file'],
)[0]

# The rules by which xgettext reads the window's XML files come with GTK and GLib.
if have_gui
  test('catalogues', find_program('check'), suite: 'po')
endif
