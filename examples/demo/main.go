// Command demo runs the main job on the sandbox: it measures a floor, has a plan denied, corrects it and applies it. Run it with make demo.
package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

//go:embed main.tf
var configuration string

func main() {
	s, err := newSession()
	if err == nil {
		err = errors.Join(demonstrate(s), s.close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "\nThe demo stopped:", err)
		os.Exit(1)
	}
}

// fleet is the usage to run on.
type fleet struct {
	path, unit, instanceType string
	// options are arguments of the file source, as name and value.
	options [][2]string
}

func chooseFleet(s *session) (f fleet, err error) {
	f = fleet{path: "usage.csv", unit: cmp.Or(os.Getenv("UNIT"), "gpu"), instanceType: cmp.Or(os.Getenv("TYPE"), "p5.48xlarge")}
	for _, name := range []string{"time_column", "start_column", "end_column", "value_column", "time_zone", "time_origin", "date_order", "decimal_separator"} {
		if value := os.Getenv(strings.ToUpper(name)); value != "" {
			f.options = append(f.options, [2]string{name, value})
		}
	}
	if own := os.Getenv("USAGE"); own != "" {
		f.path, err = filepath.Abs(own)
		return f, err
	}
	fmt.Println("The usage is generated. To run on your own: make demo USAGE=file.csv")
	return f, s.write(f.path, string(generatedUsage(time.Now())))
}

func (f fleet) floorCommand() []string {
	command := []string{"capacity", "floor", f.path, "--unit", f.unit, "--instance-types", f.instanceType, "--region", "us-east-1"}
	for _, option := range f.options {
		command = append(command, "--"+strings.ReplaceAll(option[0], "_", "-"), option[1])
	}
	return command
}

func (f fleet) configuration(count int64) string {
	quote := func(text string) string {
		return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(fmt.Sprintf("%q", text))
	}
	file := quote(f.path)
	for _, option := range f.options {
		file += ", " + option[0] + " = " + quote(option[1])
	}
	return strings.NewReplacer(`"usage.csv"`, file, `"gpu"`, quote(f.unit), `"p5.48xlarge"`, quote(f.instanceType),
		"instance_count    = 4", fmt.Sprint("instance_count    = ", count)).Replace(configuration)
}

func demonstrate(s *session) error {
	f, err := chooseFleet(s)
	if err != nil {
		return err
	}
	heading("1. Measure the floor and the break-even")
	if err := s.show(0, append(f.floorCommand(), "--on-demand-rate", "3.99", "--committed-rate", "3.19")...); err != nil {
		return fmt.Errorf("%w\nGive make the file's settings in capitals, as in: make demo USAGE=file.csv VALUE_COLUMN=gpus UNIT=gpu TYPE=p5.48xlarge", err)
	}
	var measured measure.Measurement
	printed, err := s.quietly(append(f.floorCommand(), "--format", "json")...)
	if err = errors.Join(err, json.Unmarshal(printed, &measured)); err != nil {
		return err
	}
	check, err := checkCommand(s, measured)
	if err != nil {
		return err
	}
	fits := measured.FloorInstances[f.instanceType]
	heading(fmt.Sprintf("2. A pull request reserves %d x %s", fits+2, f.instanceType))
	if err := planAndCheck(s, f.configuration(fits+2), check, 1); err != nil {
		return err
	}
	if fits == 0 {
		fmt.Println("\nThis floor is under one instance, so no reservation passes without a waiver, and there is nothing to apply.")
		return nil
	}
	heading(fmt.Sprintf("3. Corrected to instance_count = %d", fits))
	if err := planAndCheck(s, f.configuration(fits), check, 0); err != nil {
		return err
	}
	heading("4. Apply it to the sandbox, a local stand-in for AWS")
	return s.show(0, s.cli, "apply", "plan")
}

// checkCommand relaxes the evidence rules for a file that is old or short, and says so.
func checkCommand(s *session, m measure.Measurement) ([]string, error) {
	check := []string{"capacity", "check", "plan.json"}
	age := int(m.MeasuredAt.Sub(m.WindowEnd).Hours()/24) + 1
	if age <= 7 && m.Hours >= 90*24 {
		return check, nil
	}
	fmt.Printf("\nBy default the gate wants 90 days that ended in the last 7. This file has %d that ended %d ago,\nso the demo's settings allow that.\n", m.Hours/24, age-1)
	return append(check, "--settings", "capacity.yaml"),
		s.write("capacity.yaml", fmt.Sprintf("capacity:\n  evidence: {min_window_days: %d, max_age_days: %d}\n", m.Hours/24, max(7, age)))
}

func planAndCheck(s *session, configuration string, check []string, wantExit int) error {
	if err := s.write("main.tf", configuration); err != nil {
		return err
	}
	fmt.Printf("$ %s plan -out plan && %[1]s show -json plan > plan.json\n", s.cli)
	var printed []byte
	for _, step := range [][]string{{s.cli, "init"}, {s.cli, "plan", "-out", "plan"}, {s.cli, "show", "-json", "plan"}} {
		var err error
		if printed, err = s.quietly(step...); err != nil {
			return err
		}
	}
	if err := s.write("plan.json", string(printed)); err != nil {
		return err
	}
	return s.show(wantExit, check...)
}

func heading(text string) { fmt.Printf("\n== %s\n\n", text) }
