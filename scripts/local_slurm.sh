#!/usr/bin/env bash
# A one-node Slurm on the loopback address, to try `hydra/launcher=slurm`. It needs root, and Debian's
# slurm-wlm and munge. Jobs in the partition `urgent` pre-empt those in `main`.
# It has no accounting database, so submitit warns that `sacct` fails; that is harmless.
#
#   eval "$(scripts/local_slurm.sh start)"
#   scripts/local_slurm.sh stop
set -euo pipefail
state=${SLURM_STATE:-/tmp/stgan-slurm}
export SLURM_CONF=$state/slurm.conf

start() {
    mkdir -p "$state"/{controller,node}
    mungekey --create --force --keyfile "$state/munge.key"
    munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munged.pid" \
        --log-file "$state/munged.log" --seed-file "$state/munged.seed"
    cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
KillWait=5
MpiDefault=none
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(free -m | awk 'NR == 2 { print $2 - 100 }')
PartitionName=main Nodes=ALL Default=YES PriorityTier=1
PartitionName=urgent Nodes=ALL PriorityTier=2
CONF
    slurmctld >&2
    slurmd >&2
    for _ in {1..30}; do
        if sinfo --noheader --format %t | grep -qx idle; then
            echo "export SLURM_CONF=$SLURM_CONF"
            return
        fi
        sleep 1
    done
    echo "The node did not come up: see $state/slurmd.log" >&2
    exit 1
}

stop() {
    scancel --me || true
    scontrol shutdown || true
    kill "$(cat "$state/munged.pid")"
}

case ${1:-} in
start | stop) "$1" ;;
*) echo "usage: $0 start|stop" >&2 && exit 2 ;;
esac
