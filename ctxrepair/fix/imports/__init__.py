"""The imports that a patch needs. `standard` knows what each language's own library offers."""
