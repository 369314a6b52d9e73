package jobs

import "wegate/internal/util/i18n"

// Why a run does not pass.
var (
	sayJobGone  = i18n.Phrase{ZH: "还没轮到它运行，这个任务就从配置里删掉了", EN: "the job left the config before its turn came"}
	sayTooLate  = i18n.Phrase{ZH: "原定 %s 运行，已经超过 late_limit（%s），共错过 %d 次。需要的话可以手动运行", EN: "it was due at %s, which is past its late_limit of %s (times missed: %d); run it by hand if it is still wanted"}
	sayCutOff   = i18n.Phrase{ZH: "wegate 在运行中途被中断了", EN: "wegate was interrupted during the run"}
	sayShutDown = i18n.Phrase{ZH: "wegate 在运行中途被关闭了", EN: "wegate was shut down during the run"}
	sayNoFolder = i18n.Phrase{
		ZH: "项目 %s 的文件夹 %s 不存在。请恢复文件夹，或改好配置里的 dir",
		EN: "the folder of %s is missing: %s; bring it back, or correct dir in the config",
	}
	sayOutOfReach = i18n.Phrase{ZH: "发起的对话已经不能再用项目 %s 了", EN: "the conversation that asked no longer reaches the project %s"}
	sayOpaque     = i18n.Phrase{
		ZH: "%s 不是文本，或者超过了 %d MB。请用 {{file}} 把文件名交给步骤",
		EN: "%s is not text, or is over %d MB; hand a step its name with {{file}}",
	}
	sayFileNotJSON = i18n.Phrase{ZH: "%s 不是完整的 JSON。改好后再放回去即可", EN: "%s is not valid JSON; mend it, and put it back"}
	sayNoProgram   = i18n.Phrase{ZH: "找不到程序 %s。请先安装，或写上完整路径", EN: "the program %s was not found; install it, or give its full path"}
	sayOnlyCapture = i18n.Phrase{
		ZH: "capture 只会原样记录，不能写报告，也不能核对",
		EN: "capture only takes notes, and can neither write nor check",
	}
	sayAnotherAgent     = i18n.Phrase{ZH: "请给这一步或这个项目指定别的智能体", EN: "give the step or its project another agent"}
	sayNoValue          = i18n.Phrase{ZH: "这次触发没有带来 {{%s}}", EN: "this run's trigger did not bring {{%s}}"}
	sayArgumentLeaves   = i18n.Phrase{ZH: "参数 %q 会指到项目之外，已拒绝", EN: "the argument %q would lead outside the project"}
	sayArgumentIsOption = i18n.Phrase{
		ZH: "参数 %q 来自访客，会被当成选项，已拒绝。如果是正常数据，请在它前面加一个 \"--\" 参数",
		EN: `the argument %q comes from a guest, and would be read as an option; if that is fair data, put a "--" before it`,
	}
	sayOutputLeaves  = i18n.Phrase{ZH: "output 变成了 %q，不是项目里允许写入的路径", EN: "output became %q, which is outside its place in the project, or no usable path"}
	sayOutputInvalid = i18n.Phrase{
		ZH: `output 变成了 %q，在 Windows 上不是有效的文件名：不能含有 < > : " | ? *，也不能是 CON 这类设备名`,
		EN: `output became %q, which is not a valid file name on Windows: a name cannot hold < > : " | ? * or be a device's, such as CON`,
	}
	sayCannotWrite = i18n.Phrase{ZH: "报告写不进 %s：%v", EN: "the report cannot be written to %s: %v"}

	sayTooMuch         = i18n.Phrase{ZH: "输出超过了 %d MB 的上限。请少输出一些，或把数据写进文件", EN: "the output is over the limit of %d MB; print less, or put the data in a file"}
	sayTimeout         = i18n.Phrase{ZH: "timeout：超时了，%s 内没有完成", EN: "timeout: it did not finish within %s"}
	sayExit            = i18n.Phrase{ZH: "%s 出错退出（状态码 %d）\n%s", EN: "%s failed with exit status %d\n%s"}
	sayNoAnswer        = i18n.Phrase{ZH: "%s 没有给出任何回答", EN: "%s gave no answer"}
	sayNoData          = i18n.Phrase{ZH: "智能体两次都没有调用工具取数据，回答已丢弃", EN: "the agent twice answered without a tool call that fetches data"}
	sayFiguresInOutput = i18n.Phrase{ZH: "figures：这些数字在 %s 里找不到：%s", EN: "figures: %s does not support these: %s"}
	sayFiguresInState  = i18n.Phrase{ZH: "figures：写进 %s 的这些数字在 %s 里找不到：%s", EN: "figures: these were written to %s, and %s does not support them: %s"}
	sayFiguresRefused  = i18n.Phrase{ZH: "智能体两次写出了查到的数据里没有的数字，回答已丢弃", EN: "the agent twice gave figures that are not in the data that it fetched"}
	sayAsIs            = i18n.Phrase{ZH: "%s", EN: "%s"}
	sayCheckerWrote    = i18n.Phrase{
		ZH: "核对只能读不能写，但核对期间这些文件变了：%s。如果是你自己改的，可以用 --from %s 重跑",
		EN: "a check may only read, but these files changed during it: %s; if that was you, run the job again with --from %s",
	}

	sayNotReusable = i18n.Phrase{
		ZH: "步骤 %[1]s 在第 %[2]d 次运行里没有通过，不能沿用。请用 --from %[1]s",
		EN: "the step %[1]s did not pass in run %[2]d, so it cannot be reused; use --from %[1]s",
	}
	sayCannotRedo = i18n.Phrase{
		ZH: "%[1]s 上次已回滚，现在没法恢复成步骤 %[2]s 写完时的样子。请用 --from %[2]s",
		EN: "%[1]s was rolled back, and cannot be brought back as the step %[2]s left it; use --from %[2]s",
	}
)

// A report's sources.
var (
	saySources         = i18n.Phrase{ZH: "来源（wegate 记录，任务 %s，run %d）", EN: "Sources (recorded by wegate; job %s, run %d)"}
	sayFetched         = i18n.Phrase{ZH: "%s：%s，%s 取得", EN: "%s: %s, fetched %s"}
	sayWritten         = i18n.Phrase{ZH: "%s：%s，%s 写成", EN: "%s: written by %s, %s"}
	sayChecked         = i18n.Phrase{ZH: "%s：%s，%s 核对通过", EN: "%s: checked and passed by %s, %s"}
	sayGates           = i18n.Phrase{ZH: "已通过 %s", EN: "passed %s"}
	sayStoodIn         = i18n.Phrase{ZH: "首选的智能体不可用，由它顶替", EN: "standing in for an agent that failed"}
	sayRefused         = i18n.Phrase{ZH: "有工具调用被拒绝", EN: "a tool call was refused"}
	sayReturnedNothing = i18n.Phrase{ZH: "没有返回任何数据", EN: "it returned nothing"}
	sayUnsupported     = i18n.Phrase{ZH: "⚠️ 这些数字在数据里找不到：%s", EN: "⚠️ the data does not support these figures: %s"}
	sayReused          = i18n.Phrase{ZH: "沿用 run %d 的结果", EN: "reused from run %d"}
	sayRanLate         = i18n.Phrase{ZH: "延迟补跑：原定 %s，实际 %s", EN: "late: due at %s, run at %s"}
	saySemicolon       = i18n.Phrase{ZH: "；", EN: "; "}
)

// Notices.
var (
	sayTheJob         = i18n.Phrase{ZH: "任务 %s", EN: "The job %s"}
	sayFailed         = i18n.Phrase{ZH: "❌ 任务 %s 失败，没有出报告：%s", EN: "❌ The job %s failed, so there is no report: %s"}
	sayFailedAt       = i18n.Phrase{ZH: "❌ 任务 %s 在 %s 这一步失败，没有出报告：%s", EN: "❌ The job %s failed at the step %s, so there is no report: %s"}
	saySkipped        = i18n.Phrase{ZH: "⏭️ 任务 %s 已跳过：%s", EN: "⏭️ The job %s was skipped: %s"}
	sayLeft           = i18n.Phrase{ZH: "这些文件也变了，可能是你写的，所以没有动：%s", EN: "These changed too, and may be your own writing, so they were left: %s"}
	sayFileFailed     = i18n.Phrase{ZH: "%s 会移到旁边的 failed/，放回去就会重新运行。", EN: "%s goes to failed/ beside it; put it back to run it again."}
	sayDetail         = i18n.Phrase{ZH: "完整记录：`wegate jobs show %d`", EN: "The whole record: `wegate jobs show %d`"}
	sayDetailReplaced = i18n.Phrase{ZH: "完整记录，包括回滚前的内容：`wegate jobs show %d`", EN: "The whole record, with the text that was rolled back: `wegate jobs show %d`"}
	sayFailedBriefly  = i18n.Phrase{ZH: "❌ 任务 %s 没有成功，这次没有报告（run %d）。", EN: "❌ The job %s failed, so there is no report (run %d)."}
	sayWillRepeat     = i18n.Phrase{
		ZH: "这多半是暂时的故障，会自动重试，最多 %d 次，下一次在 %s。这个任务后面的运行会排队等着，不会丢。",
		EN: "This fault may pass, so the run will be repeated up to %d time(s), next at %s. Later runs of the job wait for it, and none is lost.",
	}
	sayRetriesUsed = i18n.Phrase{
		ZH: "已经自动重试了 %d 次，不再重试。要再试，可以发 /retry，或运行 `wegate jobs retry %d`。",
		EN: "That was retry %d, and the last. To try again, send /retry, or run `wegate jobs retry %d`.",
	}
	sayNothingToReport = i18n.Phrase{ZH: "任务 %s 已经运行完，没有要报告的内容。", EN: "The job %s has run, and has nothing to report."}
	sayDigest          = i18n.Phrase{ZH: "任务 %s 自上次通知以来的 %d 份报告：", EN: "The job %s has %d report(s) since its last notice:"}
)

// /jobs.
var (
	sayNoJobs      = i18n.Phrase{ZH: "还没有任务。在配置里加一段 `[jobs.名字]` 就有了。", EN: "There are no jobs. Add a `[jobs.NAME]` table to the config."}
	sayJobLine     = i18n.Phrase{ZH: "- %s（%s）：%s", EN: "- %s (%s): %s"}
	sayNeverRan    = i18n.Phrase{ZH: "还没运行过", EN: "has not run yet"}
	sayLastPassed  = i18n.Phrase{ZH: "%s 成功", EN: "passed %s"}
	sayLastFailed  = i18n.Phrase{ZH: "%s 失败", EN: "failed %s"}
	sayLastSkipped = i18n.Phrase{ZH: "%s 跳过", EN: "skipped %s"}
	sayUndelivered = i18n.Phrase{ZH: "通知未送达", EN: "its notice was not delivered"}
	sayOpen        = i18n.Phrase{ZH: "%d 次在运行或排队", EN: "%d running or queued"}
	sayNext        = i18n.Phrase{ZH: "下次 %s", EN: "next %s"}
)
