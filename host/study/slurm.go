package study

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/result"
)

const (
	// slurmFolder holds the job script and the tasks' logs.
	slurmFolder   = "slurm"
	scriptFile    = "job.sh"
	defaultShards = 20
)

// A Submission is what Submit did.
type Submission struct {
	// Job is the array's number, or empty if nothing was submitted.
	Job string
	// Tasks counts the shards submitted, and Waiting those that Slurm had already.
	Tasks, Waiting int
}

// Submit hands Slurm the shards that have due trials and no task. Each runs
// command in the current folder, followed by its --jobs and --shard.
func (p *Plan) Submit(ctx context.Context, command []string, retry bool) (Submission, error) {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return Submission{}, network.Refuse("--slurm needs sbatch on the PATH; leave it out to run here, or use --shard with another scheduler")
	}
	// The queue is read first: a task that has left it has written all that it will.
	tasks, err := tasksOf(ctx, p.dir)
	if err != nil {
		return Submission{}, err
	}
	l, err := readLedger(ctx, p.dir, p.roster)
	if err != nil {
		return Submission{}, err
	}
	shards, due := cmp.Or(p.study.Slurm.Shards, defaultShards), map[int]bool{}
	for b := range p.batches(l, Shard{}, retry) {
		for _, job := range b.jobs {
			due[p.shardOf(b.instance, job, b.repeat, shards)] = true
		}
	}
	for _, t := range tasks {
		// Tasks that cut the study another way could hold any trial.
		if delete(due, t.shard.Index); t.shard.Count != shards {
			clear(due)
		}
	}
	s := Submission{Tasks: len(due), Waiting: len(tasks)}
	if len(due) > 0 {
		s.Job, err = p.submit(ctx, command, slices.Sorted(maps.Keys(due)), shards)
	}
	return s, err
}

func (p *Plan) submit(ctx context.Context, command []string, indices []int, shards int) (job string, err error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	resources := p.study.Slurm
	cpus := max(resources.CPUs, p.Threads())
	script := jobScript(here, append(slices.Clip(command), "--jobs", strconv.Itoa(cpus/p.Threads())), shards)
	name, folder, err := slurmNames(p.dir)
	if err != nil {
		return "", err
	}
	if strings.Contains(folder, `\`) {
		return "", network.Refuse("%s: Slurm cannot write logs to a path with a backslash; choose another folder with -o", folder)
	}
	if err := result.WriteFiles(ctx, folder, true, result.File{Name: scriptFile, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, script)
		return err
	}}); err != nil {
		return "", err
	}
	array := strings.ReplaceAll(strings.Trim(fmt.Sprint(indices), "[]"), " ", ",")
	if resources.Concurrency > 0 {
		array += "%" + strconv.Itoa(resources.Concurrency)
	}
	args := []string{"--parsable", "--job-name=" + name, "--comment=" + strconv.Itoa(shards), "--array=" + array,
		"--ntasks=1", "--cpus-per-task=" + strconv.Itoa(cpus), "--output=" + strings.ReplaceAll(folder, "%", "%%") + "/%A_%a.log"}
	for _, option := range [][2]string{
		{"mem", resources.Memory}, {"partition", resources.Partition}, {"account", resources.Account},
		{"qos", resources.QOS}, {"constraint", resources.Constraint},
	} {
		if option[1] != "" {
			args = append(args, "--"+option[0]+"="+option[1])
		}
	}
	if resources.Time > 0 {
		args = append(args, fmt.Sprintf("--time=%.0f", math.Ceil(resources.Time.Minutes())))
	}
	output, err := slurm(ctx, "sbatch", append(args, filepath.Join(folder, scriptFile))...)
	job, _, _ = strings.Cut(strings.TrimSpace(output), ";")
	return job, err
}

// jobScript has no directives, and quotes every word, so that no name can become a command or an option.
func jobScript(dir string, command []string, shards int) string {
	quote := func(word string) string {
		// Sbatch refuses a script in which a carriage return ends a line.
		return "'" + strings.NewReplacer("'", `'\''`, "\r", "\r''").Replace(word) + "'"
	}
	script := "#!/bin/sh\ncd " + quote(dir) + " || exit\nexec"
	for _, word := range command {
		script += " " + quote(word)
	}
	return fmt.Sprintf("%s --shard \"$SLURM_ARRAY_TASK_ID/%d\"\n", script, shards)
}

// slurmNames gives the name of a study's jobs and the absolute path of its Slurm
// folder. The name follows from the path, so no record of a job can be lost.
func slurmNames(dir string) (job, folder string, err error) {
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", "", err
	}
	digest, err := digestOf(dir)
	return "coterie-" + digest[:12], filepath.Join(dir, slurmFolder), err
}

// A task is a shard that Slurm holds.
type task struct {
	shard   Shard
	running bool
}

// tasksOf is empty for a study that was never submitted, or on a machine without Slurm.
func tasksOf(ctx context.Context, dir string) (tasks []task, err error) {
	name, folder, err := slurmNames(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(folder, scriptFile)); err != nil {
		return nil, nil
	}
	output, err := slurm(ctx, "squeue", "--noheader", "--array", "--all", "--user="+strconv.Itoa(os.Getuid()), "--name="+name,
		"--states=PENDING,CONFIGURING,RUNNING,SUSPENDED", "--format=%K/%k %T")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, nil
	}
	for line := range strings.Lines(output) {
		text, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		shard, _ := ParseShard(text) // one that cannot be read is taken to hold any trial
		tasks = append(tasks, task{shard, state == "RUNNING"})
	}
	return tasks, err
}

// Cancel ends the Slurm tasks of the study in dir, and counts them.
func Cancel(ctx context.Context, dir string) (int, error) {
	if _, err := readRoster(dir); err != nil {
		return 0, err
	}
	tasks, err := tasksOf(ctx, dir)
	if err != nil || len(tasks) == 0 {
		return 0, err
	}
	name, _, err := slurmNames(dir)
	if err == nil {
		_, err = slurm(ctx, "scancel", "--user="+strconv.Itoa(os.Getuid()), "--name="+name)
	}
	return len(tasks), err
}

func slurm(ctx context.Context, program string, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(output), nil
}
