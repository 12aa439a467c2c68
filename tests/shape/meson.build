test('shape', find_program('env'),
  args: [
    get_option('python'), '-B', '-m', 'pytest', meson.current_source_dir(),
    '-p', 'no:cacheprovider', '--junit-xml', reports / 'shape.xml',
  ],
)
