package file

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

const (
	nvidiaSMICommand = "nvidia-smi --query-gpu=timestamp,uuid,name,utilization.gpu --format=csv --loop=60"
	// busyShare is the same choice as the preset dcgm makes.
	busyShare  = 0.05
	busyCaveat = "A GPU counts when a sample has it over 5% busy. One that is held and idle then does not."
)

var (
	// nvidiaSMIField is one of the names with a point that only nvidia-smi gives its columns.
	nvidiaSMIField = regexp.MustCompile(`(?i)^(utilization\.(gpu|memory)|memory\.(used|total|free)|pci\.bus_id|` +
		`power\.(draw|limit)|temperature\.(gpu|memory)|clocks\.\w+|fan\.speed)\b`)
	nvidiaSMIScreen = regexp.MustCompile(`^\| NVIDIA-SMI \d|^=+NVSMI LOG=+|^#.*\bgpu\b.*\b(sm|pwr)\b.*\bmem\b`)
	nvidiaProduct   = regexp.MustCompile(`^(NVIDIA|Tesla) `)
	// hostName is a column that someone has added to a log, or the serial number of a board.
	hostName = regexp.MustCompile(`^(cluster|(host|node)(name)?|machine|server|instance(id)?|(gpu)?serial)$`)

	errNvidiaSMIScreen = errors.New("this is what nvidia-smi prints for people to read: log a table with " +
		nvidiaSMICommand)
)

func isNvidiaSMI(t table) bool {
	listsDevices := slices.Contains(t.header, "timestamp") && slices.Contains(t.header, "index") &&
		slices.Contains(t.header, "name") && t.mostly(slices.Index(t.header, "name"), nvidiaProduct.MatchString)
	return listsDevices || slices.ContainsFunc(t.header, nvidiaSMIField.MatchString)
}

func isNvidiaSMIScreen(lines []string) bool {
	return slices.ContainsFunc(lines, nvidiaSMIScreen.MatchString)
}

// nvidiaSMISheet counts the busy GPUs in a log of nvidia-smi --query-gpu, which has a row for each GPU.
func (r *reading) nvidiaSMISheet(t table) (*sheet, error) {
	utilization := t.firstCalled("utilizationgpu")
	namesAnotherAmount := r.spec.ValueColumn != "" &&
		(bareName(r.spec.ValueColumn) != "utilizationgpu" || utilization == none)
	switch {
	case namesAnotherAmount:
		return r.plainSheet(t)
	case utilization == none:
		return nil, errors.New("this log of nvidia-smi has no utilization.gpu, " +
			"so it does not say which GPUs were busy: log with " + nvidiaSMICommand)
	case !countsGPUs(r.pool.Unit):
		return nil, errors.New("a log of nvidia-smi says how busy each GPU is: set unit to gpu")
	}
	s, err := r.newSheet(t, "a log of nvidia-smi")
	if err != nil {
		return nil, err
	}
	err = s.findTimeColumns(r.spec.TimeColumn)
	if err != nil {
		return nil, fmt.Errorf("%w. nvidia-smi gives the time only if --query-gpu has timestamp", err)
	}
	s.chooseGPUTypesBy(those(t.allColumns(), func(column int) bool { return t.bareName(column) == "name" }))
	s.amount = busyGPUs(t, utilization, 100, t.header[utilization])
	s.caveats = append(s.caveats, busyCaveat)
	err = r.useLabels(s, s.labelsOfDevice)
	s.vagueLabels = nil
	return s, err
}

// labelsOfDevice are the columns that name a GPU. The others change from sample to sample.
func (s *sheet) labelsOfDevice() []int {
	uuid := s.firstCalled("uuid", "gpuuuid")
	if uuid != none {
		return []int{uuid}
	}
	hosts := s.named(hostName)
	device := s.firstCalled("index", "pcibusid", "gpubusid")
	if device == none || len(hosts) == 0 {
		s.caveats = append(s.caveats,
			"The log has no uuid, so GPUs that it cannot tell apart, such as those of two hosts, count once.")
	}
	return except(append(hosts, device), []int{none})
}

// busyGPUs gives 1 for a busy GPU and 0 for an idle one. What is no reading, such as [N/A], is no sample.
func busyGPUs(t table, column int, fullyBusy float64, measure string) amount {
	name := fmt.Sprintf("the GPUs over 5%% busy by %q", measure)
	return amount{name: name, columns: []int{column}, unit: catalog.GPU, in: func(row []string) (float64, bool, error) {
		cell := strings.TrimSpace(strings.TrimSuffix(row[column], "%"))
		if isGap(cell) || strings.HasPrefix(cell, "[") || cell == "NaN" {
			return 0, false, nil
		}
		// A share of at most 100 has no thousands, so a comma can only mark decimals.
		reading, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		if err != nil {
			return 0, false, fmt.Errorf("column %q: %q is not a number: leave the cell empty if there is no reading",
				t.header[column], row[column])
		}
		// DCGM writes a huge number when it has no reading.
		isReading := reading >= 0 && reading <= fullyBusy
		if isReading && reading > busyShare*fullyBusy {
			return 1, true, nil
		}
		return 0, isReading, nil
	}}
}
