translations = i18n.gettext('emberscope',
  preset: 'glib',
  args: ['--add-comments=Translators:', '--add-location=file'],
)[0]
