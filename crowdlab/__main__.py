from crowdlab.cli import main

raise SystemExit(main())
