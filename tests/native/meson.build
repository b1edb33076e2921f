tests += ['records', 'unwinding', 'symbols', 'indexes']
shared_sources += files('ember-test-debuginfod.c', 'ember-test-elf.c', 'ember-test-perf.c')

# One library with each kind of debug information, and no frame pointers.
foreach name, flags : {
  'dwarf5': ['-gdwarf-5'],
  'dwarf4': ['-gdwarf-4'],
  'dwarf64': ['-gdwarf-5', '-gdwarf64'],
  'split': ['-gdwarf-5', '-gsplit-dwarf'],
  'debug-frame': ['-gdwarf-5', '-fno-asynchronous-unwind-tables', '-fno-unwind-tables'],
}
  needs += shared_module('subject-' + name, 'subject.c',
    name_prefix: '',
    include_directories: root_inc,
    c_args: flags + ['-O2', '-fomit-frame-pointer'] + (cc.get_id() == 'clang' ? ['-gdwarf-aranges'] : []),
    link_args: '-Wl,--build-id',
    override_options: ['b_sanitize=none', 'b_coverage=false', 'b_lto=false'],
  )
endforeach
