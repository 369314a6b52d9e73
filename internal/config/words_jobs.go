package config

import "wegate/internal/util/i18n"

// Jobs.
var (
	sayJob      = i18n.Phrase{ZH: "任务", EN: "job"}
	sayJobCycle = i18n.Phrase{
		ZH: "这些任务会循环触发，停不下来（%s）：请删掉其中一个 after",
		EN: "these jobs would start each other for ever, in a cycle (%s): remove one after",
	}
	sayNotInbox = i18n.Phrase{
		ZH: `不是同一个文件夹里的文件通配写法：请写成 "inbox/*.json" 这样`,
		EN: `is not a pattern for the files of one folder: write one such as "inbox/*.json"`,
	}
	sayNotCron = i18n.Phrase{
		ZH: `不是 cron 表达式（%v）：请依次写分、时、日、月、星期，如 "0 18 * * 1-5"`,
		EN: `is not a cron line (%v): write minute, hour, day, month and weekday, as in "0 18 * * 1-5"`,
	}
	sayZoneInCron = i18n.Phrase{
		ZH: "时区要用文件开头的 timezone 设置",
		EN: "the zone is set by timezone, at the top of the file",
	}
	sayNeverComes = i18n.Phrase{ZH: "不存在这一天", EN: "that day never comes"}
)

// Steps.
var (
	sayEarlierStep = i18n.Phrase{ZH: "前序步骤", EN: "earlier step"}
	sayNoSteps     = i18n.Phrase{
		ZH: "这个任务没有步骤：请加一个 [[%s]] 表，写上 name，再从 run、mcp、prompt、check 中选一个",
		EN: "the job has no steps: add a table [[%s]] with a name and one of run, mcp, prompt and check",
	}
	sayTwoActions = i18n.Phrase{
		ZH: "这个步骤已经有 %s 了：请把这一项单独写成一个步骤",
		EN: "the step already has %s: make this a step of its own",
	}
	sayNoAction = i18n.Phrase{
		ZH: "这个步骤什么都不做：请给它加上 run、mcp、prompt、check 中的一个",
		EN: "the step does nothing: give it one of run, mcp, prompt and check",
	}
	sayBadStepName = i18n.Phrase{
		ZH: "不能用作步骤名：只能用字母、数字、_ 和 -",
		EN: "cannot be a step's name: use only letters, digits, _ and -",
	}
	sayStepNameTaken = i18n.Phrase{
		ZH: "在这个任务里已经有含义了（{{%s}}）：请换个名字",
		EN: "already has a meaning as {{%s}} in this job: choose another name",
	}
	sayDataChoosesProgram = i18n.Phrase{
		ZH: "不能让数据决定运行哪个程序：请在这里写明程序，把 {{%s}} 作为参数传给它",
		EN: "data must not choose the program: name it here, and pass {{%s}} as an argument",
	}
	sayFiguresNeedPrompt = i18n.Phrase{
		ZH: "只能用在 prompt 步骤上：请把它移到写报告的那个步骤",
		EN: "is a gate of a prompt step: move it to the step that writes the report",
	}
	sayFiguresNameNothing = i18n.Phrase{
		ZH: `没有指定步骤：请写上获取数据的步骤，如 ["prices"]`,
		EN: `names no step: write the steps that fetch the data, as in ["prices"]`,
	}
	sayUnknownPlaceholder = i18n.Phrase{
		ZH: "不认识 {{%s}}：它不是前面的步骤、event.字段，也不是 on_message 的分组；%s",
		EN: "{{%s}} is unknown: it is no earlier step, event.FIELD or group of on_message; %s",
	}
	sayNotPointer = i18n.Phrase{
		ZH: `不是 JSON Pointer：每一级都要以斜杠开头，如 "/data/timestamp"`,
		EN: `is not a JSON Pointer: start each level with a slash, as in "/data/timestamp"`,
	}
	sayNotFraction = i18n.Phrase{
		ZH: "必须是不小于零的数，如 0.01 表示 1%%",
		EN: "must be a number that is not negative, such as 0.01 for 1%%",
	}
)
