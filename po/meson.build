translations = i18n.gettext('emberscope', preset: 'glib')[0]
