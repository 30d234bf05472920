package process

import "slices"

// derive brings the computed fields and the title of a process up to date, before anything reads them.
func (in *Instance) derive(root *Execution, changed []string) error {
	if len(changed) == 0 {
		return nil
	}
	if err := in.recompute(root, changed, in.setLocal); err != nil {
		return err
	}
	return in.retitle(root)
}

// recompute keeps the computed fields of a process true to variables that were changed outside its form.
func (in *Instance) recompute(root *Execution, changed []string, set func(*Execution, string, any) error) error {
	f := root.policy().Form
	if f == nil || !slices.ContainsFunc(changed, f.Has) {
		return nil
	}
	computed, err := f.Recompute(formEnv{in.world, in.at(root)}, in.loadAll(root.Vars), changed)
	if err != nil {
		return err
	}
	return each(root, computed, set)
}
