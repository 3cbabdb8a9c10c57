#!/bin/sh
# As the published launchers do, it compiles on every start in call style and never in process style.
[ $# -gt 0 ] || javac "${0%/*}/Subject.java" || exit
exec java -cp "${0%/*}" Subject "$@"
